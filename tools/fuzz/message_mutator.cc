#include "tools/fuzz/message_mutator.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "compiler/formats/proto/tensors.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/ops/op_table.h"

namespace weir::fuzz {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;

constexpr int64_t kSmallIntegers[] = {0, 0, 1, 1, -1, -1, 2, -2, 3, 4, 5, 7, 8, 9, 17, 64, -100};
constexpr int64_t kLargeIntegers[] = {255,       65536,     1 << 30,   INT32_MAX, INT32_MIN,
                                      1LL << 32, 1LL << 40, 1LL << 62, INT64_MAX, INT64_MIN};
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kReals[] = {
    0,    -0.0, 1,     -1,        0.5,        1e-40,
    1e10, 3e38, -3e38, kInfinity, -kInfinity, std::numeric_limits<double>::quiet_NaN()};
constexpr int kMostChanges = 3;
constexpr int64_t kLargestRefittedBytes = 1 << 14;

// One value of a message; `index` is -1 unless the field is repeated.
struct Slot {
  pb::Message* message;
  const FieldDescriptor* field;
  int index;
};

class Mutator {
 public:
  Mutator(pb::Message& root, Random& random) : random_(random) { Collect(root); }

  void ChangeOneThing() {
    if (slots_.empty()) return;
    const Slot slot = slots_[Below(slots_.size(), random_)];
    if (slot.index >= 0 && OneIn(3)) return ResizeList(slot);
    // Choosing again favours the leaves, and the numbers among them.
    const Slot leaf = numbers_.empty() || OneIn(3) ? slot : Pick(numbers_);
    ChangeValue(leaf);
  }

  // A tensor whose bytes do not suit its type would be refused at once.
  void RefitTensors() {
    for (proto::Tensor* tensor : tensors_) {
      std::string& content = *tensor->mutable_tensor_content();
      const Result<int64_t> bytes = Capture([&] {
        return ElementCount(formats::DimsOf(tensor->tensor_shape())) *
               SizeOf(formats::ToDType(tensor->dtype()));
      });
      if (content.empty() || !bytes.ok()) continue;
      if (*bytes > kLargestRefittedBytes) content.clear();
      while (!content.empty() && std::ssize(content) < *bytes) content += content;
      content.resize(std::min<size_t>(content.size(), *bytes));
    }
  }

 private:
  bool OneIn(size_t count) { return Below(count, random_) == 0; }

  template <typename Items>
  std::ranges::range_value_t<Items> Pick(const Items& items) {
    return items[Below(std::size(items), random_)];
  }

  int64_t Integer() { return OneIn(4) ? Pick(kLargeIntegers) : Pick(kSmallIntegers); }

  void Collect(pb::Message& message) {
    if (auto* tensor = pb::DynamicCastMessage<proto::Tensor>(&message)) tensors_.push_back(tensor);
    const pb::Reflection& access = *message.GetReflection();
    std::vector<const FieldDescriptor*> fields;
    access.ListFields(message, &fields);
    // A dimension of 0 lists no field.
    if (fields.empty() && message.GetDescriptor() == proto::TensorShape::Dim::descriptor()) {
      fields.push_back(message.GetDescriptor()->field(0));
    }
    for (const FieldDescriptor* field : fields) {
      if (!field->is_repeated()) {
        Note({&message, field, -1});
        continue;
      }
      for (int i = 0; i < access.FieldSize(message, field); ++i) Note({&message, field, i});
    }
  }

  void Note(const Slot& slot) {
    const auto [message, field, index] = slot;
    const pb::Reflection& access = *message->GetReflection();
    slots_.push_back(slot);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      Collect(index < 0 ? *access.MutableMessage(message, field)
                        : *access.MutableRepeatedMessage(message, field, index));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
      dtypes_.push_back(slot);
    } else if (field->type() == FieldDescriptor::TYPE_STRING) {
      names_[field].push_back(TextOf(slot));
    } else {
      numbers_.push_back(slot);
    }
  }

  static std::string TextOf(const Slot& slot) {
    const pb::Reflection& access = *slot.message->GetReflection();
    return slot.index < 0 ? access.GetString(*slot.message, slot.field)
                          : access.GetRepeatedString(*slot.message, slot.field, slot.index);
  }

  static int DTypeOf(const Slot& slot) {
    const pb::Reflection& access = *slot.message->GetReflection();
    return slot.index < 0 ? access.GetEnumValue(*slot.message, slot.field)
                          : access.GetRepeatedEnumValue(*slot.message, slot.field, slot.index);
  }

  template <typename Single, typename Repeated, typename Value>
  static void Set(const Slot& slot, Single single, Repeated repeated, const Value& value) {
    const pb::Reflection& access = *slot.message->GetReflection();
    if (slot.index < 0) return (access.*single)(slot.message, slot.field, value);
    (access.*repeated)(slot.message, slot.field, slot.index, value);
  }

  void ResizeList(const Slot& slot) {
    const auto [message, field, index] = slot;
    const pb::Reflection& access = *message->GetReflection();
    if (OneIn(2)) {
      access.SwapElements(message, field, index, access.FieldSize(*message, field) - 1);
      if (OneIn(2)) access.RemoveLast(message, field);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      access.AddMessage(message, field)
          ->CopyFrom(access.GetRepeatedMessage(*message, field, index));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      access.AddString(message, field, TextOf(slot));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
      access.AddInt64(message, field, Integer());
    }
  }

  void ChangeValue(const Slot& slot) {
    using pb::Reflection;
    switch (slot.field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return Set(slot, &Reflection::SetInt32, &Reflection::SetRepeatedInt32, Integer());
      case FieldDescriptor::CPPTYPE_INT64:
        return Set(slot, &Reflection::SetInt64, &Reflection::SetRepeatedInt64, Integer());
      case FieldDescriptor::CPPTYPE_FLOAT:
        return Set(slot, &Reflection::SetFloat, &Reflection::SetRepeatedFloat, Pick(kReals));
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return Set(slot, &Reflection::SetDouble, &Reflection::SetRepeatedDouble, Pick(kReals));
      case FieldDescriptor::CPPTYPE_BOOL:
        return Set(slot, &Reflection::SetBool, &Reflection::SetRepeatedBool, OneIn(2));
      case FieldDescriptor::CPPTYPE_ENUM:
        return ChangeDType(slot);
      case FieldDescriptor::CPPTYPE_STRING:
        return ChangeText(slot);
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return Retype(slot);
      default:
        return;
    }
  }

  // Gives an attribute a value of another kind, or a scalar a dimension.
  void Retype(const Slot& slot) {
    if (slot.index >= 0) return;
    pb::Message* inner = slot.message->GetReflection()->MutableMessage(slot.message, slot.field);
    if (auto* shape = pb::DynamicCastMessage<proto::TensorShape>(inner)) {
      shape->add_dim()->set_size(Integer());
    } else if (auto* value = pb::DynamicCastMessage<proto::AttrValue>(inner); value && OneIn(4)) {
      value->set_i(Integer());
    }
  }

  // Mostly everywhere at once, which keeps the graph's types in agreement.
  void ChangeDType(const Slot& chosen) {
    const int from = DTypeOf(chosen);
    const int to = static_cast<int>(Below(proto::DT_UINT64, random_)) + 1;
    for (const Slot& slot : OneIn(4) ? std::vector{chosen} : dtypes_) {
      if (DTypeOf(slot) != from) continue;
      Set(slot, &pb::Reflection::SetEnumValue, &pb::Reflection::SetRepeatedEnumValue, to);
    }
  }

  void ChangeText(const Slot& slot) {
    std::string text = TextOf(slot);
    if (slot.field->type() == FieldDescriptor::TYPE_BYTES) {
      OverwriteElement(text);
    } else if (slot.field->name() == "op") {
      text = Pick(ops::BuiltinOps().All())->name();
    } else {
      text = Pick(names_[slot.field]) + (OneIn(4) ? StrCat(":", Integer()) : "");
    }
    const pb::Reflection& access = *slot.message->GetReflection();
    if (slot.index < 0) return access.SetString(slot.message, slot.field, text);
    access.SetRepeatedString(slot.message, slot.field, slot.index, text);
  }

  void OverwriteElement(std::string& bytes) {
    const auto overwrite = [&](auto value) {
      if (bytes.size() < sizeof(value)) return bytes.clear();
      std::memcpy(&bytes[Below(bytes.size() / sizeof(value), random_) * sizeof(value)], &value,
                  sizeof(value));
    };
    if (OneIn(4)) return overwrite(static_cast<float>(Pick(kReals)));
    if (OneIn(4)) return overwrite(static_cast<char>(random_()));
    if (OneIn(2)) return overwrite(Integer());
    overwrite(static_cast<int32_t>(Integer()));
  }

  Random& random_;
  std::vector<Slot> slots_;
  std::vector<Slot> numbers_;
  std::vector<Slot> dtypes_;
  std::vector<proto::Tensor*> tensors_;
  std::map<const FieldDescriptor*, std::vector<std::string>> names_;
};

}  // namespace

void MutateMessage(pb::Message& message, Random& random) {
  // Each change may move the fields that a mutator points to.
  for (size_t left = Below(kMostChanges, random) + 1; left > 0; --left) {
    Mutator(message, random).ChangeOneThing();
  }
  Mutator(message, random).RefitTensors();
}

}  // namespace weir::fuzz
