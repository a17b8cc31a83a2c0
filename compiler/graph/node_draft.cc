#include "compiler/graph/node_draft.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/formats/graphdef/attributes.h"
#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/graph/attribute_kinds.h"

namespace weir::graph {
namespace {

using Kind = ops::AttrDef::Kind;
using proto::AttrValue;

template <typename T, typename Items, typename Convert = std::identity>
std::vector<T> ListOf(const Items& items, Convert convert = {}) {
  std::vector<T> list;
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

AttributeValue ToPlainList(const AttrValue::List& list, Kind kind) {
  switch (kind) {
    case Kind::kString:
      return ListOf<std::string>(list.s());
    case Kind::kInt:
      return ListOf<int64_t>(list.i());
    case Kind::kFloat:
      return ListOf<float>(list.f());
    case Kind::kBool:
      return ListOf<bool>(list.b());
    case Kind::kType:
      return ListOf<DType>(list.type(),
                           [](int type) { return formats::ToDType(proto::DataType(type)); });
    case Kind::kShape:
      return ListOf<PartialShape>(list.shape(), formats::ToPartialShape);
    case Kind::kFunc:
      return ListOf<std::string>(list.func(), [](const auto& function) { return function.name(); });
    default:
      Unsupported("no op takes a list of tensors as an attribute");
  }
}

// Without an owner, a tensor is left empty.
AttributeValue ToPlain(const AttrValue& value, const ops::AttrDef& attr,
                       const std::shared_ptr<const void>& owner) {
  const AttributeKind found = KindOf(value);
  Require(found.is_list == attr.is_list && found.kind.value_or(attr.kind) == attr.kind &&
              !value.has_placeholder(),
          "attribute '", attr.name, "' must be of type ", KindOf(attr));
  if (attr.is_list) return ToPlainList(value.list(), attr.kind);

  switch (attr.kind) {
    case Kind::kString:
      return value.s();
    case Kind::kInt:
      return int64_t{value.i()};
    case Kind::kFloat:
      return value.f();
    case Kind::kBool:
      return value.b();
    case Kind::kType:
      return formats::ToDType(value.type());
    case Kind::kShape:
      return formats::ToPartialShape(value.shape());
    case Kind::kFunc:
      return value.func().name();
    default:
      return owner == nullptr ? Tensor() : formats::ToTensor(value.tensor(), owner);
  }
}

Attributes ToPlain(const proto::Node& message, const ops::Signature& signature,
                   const std::shared_ptr<const void>& owner) {
  Attributes attributes;
  for (const ops::AttrDef& attr : signature.attrs) {
    const AttrValue* value = formats::FindAttr(message, attr.name);
    if (value != nullptr) attributes.Set(attr.name, ToPlain(*value, attr, owner));
  }
  return attributes;
}

std::vector<TensorType> TypesOf(const std::vector<formats::NodePort>& ports) {
  return ListOf<TensorType>(ports, [](const formats::NodePort& port) {
    return TensorType{formats::ToDType(port.type), formats::IsReference(port.type)};
  });
}

void CheckInputs(const std::vector<formats::NodePort>& ports, std::span<const TensorType> given) {
  Require(ports.size() == given.size(), "expected ", ports.size(), " inputs, not ", given.size());
  for (const auto [port, input] : llvm::zip(ports, given)) {
    if (input.dtype == DType::kInvalid) continue;
    const DType expected = formats::ToDType(port.type);
    Require(input.dtype == expected, "input '", port.name, "' must be ", expected, ", not ",
            input.dtype);
    Require(input.is_ref || !formats::IsReference(port.type), "input '", port.name,
            "' must be a reference variable");
  }
}

void CheckConstant(const proto::Node& message, DType declared) {
  const DType held = formats::ToDType(formats::FindAttr(message, "value")->tensor().dtype());
  Require(held == declared, "its value is ", held, ", but its dtype ", declared);
}

void FillCall(const proto::Node& call, proto::FunctionReference& reference) {
  reference.set_name(call.op());
  *reference.mutable_attr() = call.attr();
}

}  // namespace

Attributes PlainAttributes(const std::shared_ptr<const proto::Node>& message,
                           const ops::Signature& signature) {
  return ToPlain(*message, signature, message);
}

std::string KindOf(const ops::AttrDef& attr) {
  constexpr std::array kNames = {"string", "int",   "float",  "bool",
                                 "type",   "shape", "tensor", "func"};
  const std::string name = kNames[static_cast<size_t>(attr.kind)];
  return attr.is_list ? StrCat("list(", name, ")") : name;
}

NodeDraft::NodeDraft(std::string_view op, std::string_view name, const Attributes& attributes)
    : message_(std::make_shared<proto::Node>()) {
  message_->set_op(op);
  message_->set_name(name);
  SetMissing(attributes);
}

NodeDraft NodeDraft::CopyOf(const proto::Node& message) {
  return NodeDraft(std::make_shared<proto::Node>(message));
}

const std::string& NodeDraft::name() const { return message_->name(); }
const std::string& NodeDraft::op() const { return message_->op(); }

void NodeDraft::SetDevice(std::string_view device) { message_->set_device(device); }

bool NodeDraft::Has(std::string_view name) const {
  return formats::FindAttr(*message_, name) != nullptr;
}

void NodeDraft::Erase(std::string_view name) {
  for (int index = message_->attr_size(); index-- > 0;) {
    if (message_->attr(index).key() == name) message_->mutable_attr()->DeleteSubrange(index, 1);
  }
}

AttrValue& NodeDraft::Reset(std::string_view name) {
  Erase(name);
  proto::Attr& attr = *message_->add_attr();
  attr.set_key(name);
  return *attr.mutable_value();
}

void NodeDraft::Set(std::string_view name, const AttributeValue& value) {
  AttrValue exported = formats::ExportAttribute(value);
  Reset(name) = std::move(exported);
}

void NodeDraft::SetSerialized(std::string_view name, std::string_view bytes) {
  AttrValue value;
  Require(value.ParseFromString(bytes), "attribute '", name, "' is no serialised AttrValue");
  Reset(name) = std::move(value);
}

void NodeDraft::SetPlaceholder(std::string_view name, std::string_view placeholder) {
  Reset(name).set_placeholder(placeholder);
}

void NodeDraft::SetFunction(std::string_view name, const NodeDraft& function) {
  FillCall(*function.message_, *Reset(name).mutable_func());
}

void NodeDraft::SetFunctions(std::string_view name, std::span<const NodeDraft* const> functions) {
  AttrValue::List& list = *Reset(name).mutable_list();
  for (const NodeDraft* function : functions) FillCall(*function->message_, *list.add_func());
}

void NodeDraft::SetMissing(const NodeDraft& other) {
  for (const proto::Attr& attr : other.message_->attr()) {
    if (!Has(attr.key())) *message_->add_attr() = attr;
  }
}

void NodeDraft::SetMissing(const Attributes& attributes) {
  for (const auto& [name, value] : attributes.all()) {
    if (!Has(name)) Set(name, value);
  }
}

std::string NodeDraft::SerializeCall() const {
  proto::FunctionReference call;
  FillCall(*message_, call);
  return call.SerializeAsString();
}

void NodeDraft::Derive(const ops::ArgDef& arg, const std::vector<DType>& dtypes) {
  Attributes derived;
  if (!arg.count_attr.empty()) derived.Set(arg.count_attr, int64_t{std::ssize(dtypes)});
  if (!arg.type_list_attr.empty()) derived.Set(arg.type_list_attr, dtypes);
  if (!arg.type_attr.empty() && !dtypes.empty() && dtypes[0] != DType::kInvalid) {
    derived.Set(arg.type_attr, dtypes[0]);
  }
  SetMissing(derived);
}

NodeTypes NodeDraft::Complete(const OpType& op, std::span<const TensorType> inputs) {
  const ops::Signature& signature = *op.signature;
  if (op.definition != nullptr) {
    Attributes attributes = ToPlain(*message_, signature, nullptr);
    const auto dtypes = ListOf<DType>(inputs, std::mem_fn(&TensorType::dtype));
    if (!llvm::is_contained(dtypes, DType::kInvalid))
      signature.DeriveFromInputs(dtypes, attributes);
    signature.AddDefaults(attributes);
    signature.Verify(attributes);
    SetMissing(attributes);
  }

  const auto ports = formats::PortsOf(signature.inputs, *message_, signature);
  CheckInputs(ports, inputs);
  NodeTypes types = {TypesOf(ports),
                     TypesOf(formats::PortsOf(signature.outputs, *message_, signature))};
  if (message_->op() == "Const") CheckConstant(*message_, types.outputs[0].dtype);
  return types;
}

}  // namespace weir::graph
