// Reads the attributes of an operation, and whatever else needs its NodeDef.

#include <algorithm>
#include <cstring>

#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/graph/attribute_kinds.h"
#include "runtime/api/c/descriptions.h"
#include "runtime/api/c/graphs.h"
#include "runtime/api/c/tensors.h"

namespace weir::c {
namespace {

using Kind = ops::AttrDef::Kind;
using proto::AttrValue;

const proto::Node& MessageOf(TF_Operation* operation) { return *ToNode(operation)->message(); }

// TensorFlow's getters differ in the code that they give for a missing attribute.
const AttrValue& Find(TF_Operation* operation, const char* name,
                      StatusCode if_missing = StatusCode::kInvalidArgument) {
  const AttrValue* value = formats::FindAttr(MessageOf(operation), name);
  if (value == nullptr)
    FailWith(if_missing, "Operation '", ToNode(operation)->name(), "' has no attr named '", name,
             "'.");
  return *value;
}

const AttrValue& Single(TF_Operation* operation, const char* name, Kind kind,
                        StatusCode if_missing = StatusCode::kNotFound) {
  const AttrValue& value = Find(operation, name, if_missing);
  const graph::AttributeKind found = graph::KindOf(value);
  Require(!found.is_list && found.kind == kind, "attribute '", name, "' is no ",
          graph::KindOf(ops::AttrDef{.kind = kind}));
  return value;
}

const AttrValue::List& List(TF_Operation* operation, const char* name,
                            StatusCode if_missing = StatusCode::kInvalidArgument) {
  const AttrValue& value = Find(operation, name, if_missing);
  Require(graph::KindOf(value).is_list, "attribute '", name, "' is no list");
  return value.list();
}

template <typename Items, typename T, typename Convert = std::identity>
void CopyOut(const Items& items, T* array, int capacity, Convert convert = {}) {
  for (int index = 0; index < std::min(items.size(), capacity); ++index)
    array[index] = static_cast<T>(convert(items[index]));
}

int64_t SizeOf(const proto::TensorShape::Dim& dim) { return dim.size(); }
int RankOf(const proto::TensorShape& shape) { return shape.unknown_rank() ? -1 : shape.dim_size(); }

TF_Tensor* CopyTensor(const proto::Tensor& message) {
  return NewUnsharedTensor(formats::ToTensor(message, nullptr));
}

int64_t TotalSize(const AttrValue& value, Kind kind) {
  if (value.has_s()) return std::ssize(value.s());
  if (value.has_shape()) return RankOf(value.shape());
  if (kind != Kind::kString && kind != Kind::kShape) return -1;
  int64_t total = 0;
  for (const std::string& text : value.list().s()) total += std::ssize(text);
  for (const proto::TensorShape& shape : value.list().shape()) total += shape.dim_size();
  return total;
}

TF_AttrMetadata MetadataOf(TF_Operation* operation, const char* name) {
  const AttrValue& value = Find(operation, name);
  if (value.has_placeholder())
    return {.list_size = -1, .type = TF_ATTR_PLACEHOLDER, .total_size = -1};

  graph::AttributeKind found = graph::KindOf(value);
  if (!found.kind) {
    const ops::OpDef* definition = ToNode(operation)->type().definition;
    const ops::AttrDef* declared = definition ? definition->signature().FindAttr(name) : nullptr;
    found.kind = declared != nullptr ? declared->kind : Kind::kString;
  }
  return {found.is_list, found.is_list ? found.list_size : -1, ToAttrType(*found.kind),
          TotalSize(value, *found.kind)};
}

PartialShape ParseShape(const void* bytes, size_t length) {
  proto::TensorShape shape;
  Require(shape.ParseFromString(BytesOf(bytes, length)), "Unparseable TensorShapeProto");
  return formats::ToPartialShape(shape);
}

}  // namespace

TF_AttrType ToAttrType(Kind kind) {
  return kind == Kind::kFunc ? TF_ATTR_FUNC : static_cast<TF_AttrType>(kind);
}

int LengthOf(std::vector<ops::ArgDef> ops::Signature::* side, const char* name,
             const proto::Node& node, const graph::OpType& type) {
  if (type.signature == nullptr) Unsupported("the op ", node.op(), " is not supported");
  const std::vector<ops::ArgDef>& args = *type.signature.*side;
  const auto arg = std::ranges::find(args, name, &ops::ArgDef::name);
  Require(arg != args.end(), node.op(), " has no argument '", name, "'");
  return arg->is_list() ? static_cast<int>(formats::PortsOf({*arg}, node, *type.signature).size())
                        : 1;
}

}  // namespace weir::c

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

const char* TF_OperationDevice(TF_Operation* operation) {
  return MessageOf(operation).device().c_str();
}

void TF_OperationToNodeDef(TF_Operation* operation, TF_Buffer* buffer, TF_Status* status) {
  Guard(status, [&] { FillBuffer(MessageOf(operation).SerializeAsString(), buffer); });
}

int TF_OperationGetNumAttrs(TF_Operation* operation) { return MessageOf(operation).attr_size(); }

int TF_OperationGetAttrNameLength(TF_Operation* operation, int index) {
  const bool exists = index >= 0 && index < TF_OperationGetNumAttrs(operation);
  return exists ? static_cast<int>(MessageOf(operation).attr(index).key().size()) : -1;
}

void TF_OperationGetAttrName(TF_Operation* operation, int index, char* name, TF_Status* status) {
  Guard(status, [&] {
    if (TF_OperationGetAttrNameLength(operation, index) < 0)
      FailWith(StatusCode::kOutOfRange, "there is no attribute ", index);
    std::ranges::copy(MessageOf(operation).attr(index).key(), name);
  });
}

TF_AttrMetadata TF_OperationGetAttrMetadata(TF_Operation* operation, const char* name,
                                            TF_Status* status) {
  return Guard(status, [&] { return MetadataOf(operation, name); });
}

void TF_OperationGetAttrString(TF_Operation* operation, const char* name, void* value,
                               size_t capacity, TF_Status* status) {
  Guard(status, [&] {
    Single(operation, name, Kind::kString, StatusCode::kInvalidArgument)
        .s()
        .copy(static_cast<char*>(value), capacity);
  });
}

void TF_OperationGetAttrInt(TF_Operation* operation, const char* name, int64_t* value,
                            TF_Status* status) {
  Guard(status, [&] { *value = Single(operation, name, Kind::kInt).i(); });
}

void TF_OperationGetAttrFloat(TF_Operation* operation, const char* name, float* value,
                              TF_Status* status) {
  Guard(status, [&] { *value = Single(operation, name, Kind::kFloat).f(); });
}

void TF_OperationGetAttrBool(TF_Operation* operation, const char* name, unsigned char* value,
                             TF_Status* status) {
  Guard(status, [&] { *value = Single(operation, name, Kind::kBool).b(); });
}

void TF_OperationGetAttrType(TF_Operation* operation, const char* name, TF_DataType* value,
                             TF_Status* status) {
  Guard(status,
        [&] { *value = static_cast<TF_DataType>(Single(operation, name, Kind::kType).type()); });
}

void TF_OperationGetAttrShape(TF_Operation* operation, const char* name, int64_t* dims,
                              int capacity, TF_Status* status) {
  Guard(status, [&] {
    CopyOut(Single(operation, name, Kind::kShape).shape().dim(), dims, capacity, c::SizeOf);
  });
}

void TF_OperationGetAttrTensor(TF_Operation* operation, const char* name, TF_Tensor** value,
                               TF_Status* status) {
  *value =
      Guard(status, [&] { return CopyTensor(Single(operation, name, Kind::kTensor).tensor()); });
}

void TF_OperationGetAttrIntList(TF_Operation* operation, const char* name, int64_t* values,
                                int capacity, TF_Status* status) {
  Guard(status, [&] { CopyOut(List(operation, name).i(), values, capacity); });
}

void TF_OperationGetAttrFloatList(TF_Operation* operation, const char* name, float* values,
                                  int capacity, TF_Status* status) {
  Guard(status, [&] { CopyOut(List(operation, name).f(), values, capacity); });
}

void TF_OperationGetAttrBoolList(TF_Operation* operation, const char* name, unsigned char* values,
                                 int capacity, TF_Status* status) {
  Guard(status, [&] { CopyOut(List(operation, name).b(), values, capacity); });
}

void TF_OperationGetAttrTypeList(TF_Operation* operation, const char* name, TF_DataType* values,
                                 int capacity, TF_Status* status) {
  Guard(status, [&] { CopyOut(List(operation, name).type(), values, capacity); });
}

void TF_OperationGetAttrTensorList(TF_Operation* operation, const char* name, TF_Tensor** values,
                                   int capacity, TF_Status* status) {
  Guard(status, [&] {
    CopyOut(List(operation, name, StatusCode::kNotFound).tensor(), values, capacity, CopyTensor);
  });
}

void TF_OperationGetAttrStringList(TF_Operation* operation, const char* name, void** values,
                                   size_t* lengths, int capacity, void* storage,
                                   size_t storage_size, TF_Status* status) {
  Guard(status, [&] {
    std::span room(static_cast<char*>(storage), storage_size);
    CopyOut(List(operation, name).s(), values, capacity, [&](const std::string& text) {
      Require(text.size() <= room.size(),
              "Not enough storage to hold the requested list of strings");
      *lengths++ = text.copy(room.data(), text.size());
      return std::exchange(room, room.subspan(text.size())).data();
    });
  });
}

void TF_OperationGetAttrShapeList(TF_Operation* operation, const char* name, int64_t** dims,
                                  int* num_dims, int capacity, int64_t* storage, int storage_size,
                                  TF_Status* status) {
  Guard(status, [&] {
    std::span<int64_t> room = ArrayOf(storage, storage_size);
    CopyOut(List(operation, name, StatusCode::kNotFound).shape(), dims, capacity,
            [&](const proto::TensorShape& shape) {
              Require(shape.dim_size() <= room.size(),
                      "Not enough storage to hold the requested list of shapes");
              *num_dims++ = RankOf(shape);
              std::ranges::transform(shape.dim(), room.begin(), c::SizeOf);
              return std::exchange(room, room.subspan(shape.dim_size())).data();
            });
  });
}

void TF_OperationGetAttrValueProto(TF_Operation* operation, const char* name, TF_Buffer* buffer,
                                   TF_Status* status) {
  Guard(status, [&] { FillBuffer(Find(operation, name).SerializeAsString(), buffer); });
}

void TF_OperationGetAttrTensorShapeProto(TF_Operation* operation, const char* name,
                                         TF_Buffer* buffer, TF_Status* status) {
  Guard(status, [&] {
    FillBuffer(Single(operation, name, Kind::kShape, StatusCode::kInvalidArgument)
                   .shape()
                   .SerializeAsString(),
               buffer);
  });
}

void TF_OperationGetAttrTensorShapeProtoList(TF_Operation* operation, const char* name,
                                             TF_Buffer** buffers, int capacity, TF_Status* status) {
  Guard(status, [&] {
    CopyOut(List(operation, name).shape(), buffers, capacity,
            [](const proto::TensorShape& shape) { return NewBuffer(shape.SerializeAsString()); });
  });
}

void TF_SetAttrTensorShapeProto(TF_OperationDescription* description, const char* name,
                                const void* proto, size_t length, TF_Status* status) {
  Guard(status, [&] { description->draft.Set(name, ParseShape(proto, length)); });
}

void TF_SetAttrTensorShapeProtoList(TF_OperationDescription* description, const char* name,
                                    const void* const* protos, const size_t* lengths, int count,
                                    TF_Status* status) {
  Guard(status, [&] {
    description->draft.Set(name, ListOf<PartialShape>(protos, count, [&](const void* bytes) {
                             return ParseShape(bytes, *lengths++);
                           }));
  });
}

void TF_TensorFromProto(const TF_Buffer* from, TF_Tensor* to, TF_Status* status) {
  Guard(status, [&] {
    proto::Tensor message;
    Require(message.ParseFromString(BytesOf(from)), "Unparseable TensorProto");
    *to = std::move(*std::unique_ptr<TF_Tensor>(CopyTensor(message)));
  });
}
