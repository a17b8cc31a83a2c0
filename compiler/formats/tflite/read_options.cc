#include "compiler/formats/tflite/read_options.h"

#include "compiler/dialect/tf/values.h"
#include "compiler/formats/tflite/read_tensor.h"

namespace weir::tflite {
namespace {

using tfl::OptionKind;

// One field of a table that the schema does not describe, and so has not verified.
class Field {
 public:
  // `table` may be null.
  Field(const File& file, const flatbuffers::Table* table, size_t slot, const tfl::Option& option)
      : verifier_(file.MakeVerifier()),
        table_(table),
        offset_(flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(slot))),
        option_(option) {}

  template <typename T>
  T Number() const {
    const auto fallback = static_cast<T>(option_.default_value);
    if (table_ == nullptr) return fallback;
    Check(table_->VerifyField<T>(verifier_, offset_, sizeof(T)));
    return table_->GetField<T>(offset_, fallback);
  }

  template <typename T>
  std::vector<T> List() const {
    if (table_ == nullptr) return {};
    Check(table_->VerifyOffset(verifier_, offset_));
    const auto* list = table_->GetPointer<const flatbuffers::Vector<T>*>(offset_);
    Check(verifier_.VerifyVector(list));
    return Items(list);
  }

  // An index below `count`.
  template <typename T>
  T Choice(size_t count) const {
    const T index = Number<T>();
    Require(index < count, "its option '", option_.name, "' cannot be ", uint64_t{index});
    return index;
  }

 private:
  void Check(bool ok) const { Require(ok, "its option '", option_.name, "' is damaged"); }

  flatbuffers::Verifier verifier_;
  const flatbuffers::Table* table_;
  flatbuffers::voffset_t offset_;
  const tfl::Option& option_;
};

// Null for an option that is no attribute.
mlir::Attribute ReadAttribute(const Field& field, const tfl::Option& option,
                              mlir::Builder& builder) {
  switch (option.kind) {
    case OptionKind::kBool:
      return builder.getBoolAttr(field.Number<uint8_t>() != 0);
    case OptionKind::kInt:
      return builder.getI32IntegerAttr(field.Number<int32_t>());
    case OptionKind::kLong:
      return builder.getI64IntegerAttr(field.Number<int64_t>());
    case OptionKind::kFloat:
      return builder.getF32FloatAttr(field.Number<float>());
    case OptionKind::kString: {
      const std::vector<char> text = field.List<char>();
      return builder.getStringAttr(llvm::StringRef(text.data(), text.size()));
    }
    case OptionKind::kIntList:
      return builder.getI32ArrayAttr(field.List<int32_t>());
    case OptionKind::kFloatList:
      return builder.getF32ArrayAttr(field.List<float>());
    case OptionKind::kEnum:
      return builder.getStringAttr(option.names[field.Choice<uint8_t>(option.names.size())]);
    case OptionKind::kType: {
      const DType dtype = ReadDType(static_cast<schema::TensorType>(field.Number<int8_t>()));
      return mlir::TypeAttr::get(tf::ElementType(dtype, builder.getContext()));
    }
    default:
      return {};
  }
}

}  // namespace

Options ReadOptions(const File& file, const schema::Operator& op, const tfl::Builtin& builtin,
                    mlir::Builder builder) {
  // Options of another op's kind count as none, as they do in LiteRT.
  const auto* table = op.options_code() == builtin.options.code
                          ? reinterpret_cast<const flatbuffers::Table*>(op.options())
                          : nullptr;
  Options options;
  for (const auto [slot, option] : llvm::enumerate(builtin.options.fields)) {
    const Field field(file, table, slot, option);
    if (option.kind == OptionKind::kSubgraph) {
      options.subgraphs.push_back(field.Choice<uint32_t>(file.subgraph_count()));
    } else if (const mlir::Attribute value = ReadAttribute(field, option, builder)) {
      options.attributes.set(option.name, value);
    }
  }
  return options;
}

}  // namespace weir::tflite
