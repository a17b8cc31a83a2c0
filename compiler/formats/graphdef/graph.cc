#include "compiler/formats/graphdef/graph.h"

#include <cstdint>
#include <utility>

#include "compiler/formats/graphdef/structural_ops.h"
#include "compiler/formats/proto/tensors.h"

namespace weir::formats {
namespace {

constexpr int64_t kLongestList = 1 << 20;
// Each input is spelled out in the file, but one number can ask for all these.
constexpr size_t kMostOutputs = 1 << 16;

std::vector<ops::ArgDef> ToArgDefs(
    const google::protobuf::RepeatedPtrField<proto::OpSignature::Arg>& messages) {
  std::vector<ops::ArgDef> args;
  for (const proto::OpSignature::Arg& message : messages) {
    ops::ArgDef& arg = args.emplace_back();
    arg.name = message.name();
    if (message.type() != proto::DT_INVALID) arg.dtype = DTypeFromNumber(message.type());
    arg.type_attr = message.type_attr();
    arg.type_list_attr = message.type_list_attr();
    arg.count_attr = message.number_attr();
    arg.is_ref = message.is_ref();
  }
  return args;
}

template <typename T>
const T& DefaultOf(const ops::Signature& signature, const std::string& name) {
  const ops::AttrDef* attr = signature.FindAttr(name);
  const T* value = attr && attr->default_value ? std::get_if<T>(&*attr->default_value) : nullptr;
  Require(value != nullptr, "attribute '", name, "' is missing");
  return *value;
}

std::vector<DType> DTypesOf(const ops::ArgDef& arg, const proto::Node& node,
                            const ops::Signature& signature) {
  if (!arg.type_list_attr.empty()) {
    const proto::AttrValue* list = FindAttr(node, arg.type_list_attr);
    if (list == nullptr) return DefaultOf<std::vector<DType>>(signature, arg.type_list_attr);
    std::vector<DType> dtypes;
    for (const int type : list->list().type()) dtypes.push_back(ToDType(proto::DataType(type)));
    return dtypes;
  }

  int64_t count = 1;
  if (!arg.count_attr.empty()) {
    const proto::AttrValue* given = FindAttr(node, arg.count_attr);
    count = given != nullptr ? given->i() : DefaultOf<int64_t>(signature, arg.count_attr);
    Require(count >= 0 && count <= kLongestList, "attribute '", arg.count_attr,
            "' must be from 0 to ", kLongestList, ", not ", count);
  }
  if (arg.dtype) return std::vector(count, *arg.dtype);
  const proto::AttrValue* given = FindAttr(node, arg.type_attr);
  Require(given == nullptr || given->has_type(), "attribute '", arg.type_attr, "' must be a dtype");
  return std::vector(count,
                     given ? ToDType(given->type()) : DefaultOf<DType>(signature, arg.type_attr));
}

}  // namespace

ops::Signature ToSignature(const proto::OpSignature& message) {
  ops::Signature signature;
  signature.inputs = ToArgDefs(message.input_arg());
  signature.outputs = ToArgDefs(message.output_arg());
  for (const proto::OpSignature::AttrDeclaration& declared : message.attr()) {
    ops::AttrDef& attr = signature.attrs.emplace_back();
    attr.name = declared.name();
    const proto::AttrValue& value = declared.default_value();
    if (value.has_i()) attr.default_value = int64_t{value.i()};
    if (value.has_type()) attr.default_value = DTypeFromNumber(value.type()).value_or(DType{});
  }
  return signature;
}

std::vector<NodePort> PortsOf(const std::vector<ops::ArgDef>& args, const proto::Node& node,
                              const ops::Signature& signature) {
  std::vector<NodePort> ports;
  for (const ops::ArgDef& arg : args) {
    for (const DType dtype : DTypesOf(arg, node, signature)) {
      ports.push_back({arg.name, ToDataType(dtype, arg.is_ref)});
    }
  }
  return ports;
}

Graph::Graph(std::shared_ptr<const proto::Graph> message, const ops::OpTable& table,
             const Signatures& declared)
    : message_(std::move(message)), table_(table), nodes_(*message_) {
  for (const proto::Function& function : message_->library().function()) {
    functions_[function.signature().name()] = &function;
    signatures_[function.signature().name()] = ToSignature(function.signature());
  }
  for (const proto::OpSignature& op : declared) {
    if (table.Find(op.name()) == nullptr) signatures_.try_emplace(op.name(), ToSignature(op));
  }
}

const proto::Function* Graph::FindFunction(std::string_view name) const {
  return functions_.lookup(name);
}

const ops::OpDef* Graph::DefinitionOf(const proto::Node& node) const {
  const bool shadowed = signatures_.contains(node.op()) || FindStructuralOp(node.op()) != nullptr;
  return shadowed ? nullptr : table_.Find(node.op());
}

const ops::Signature* Graph::SignatureOf(const proto::Node& node) const {
  if (const ops::Signature* structural = FindStructuralOp(node.op())) return structural;
  if (const auto found = signatures_.find(node.op()); found != signatures_.end()) {
    return &found->second;
  }
  const ops::OpDef* definition = table_.Find(node.op());
  return definition != nullptr ? &definition->signature() : nullptr;
}

std::optional<std::vector<NodePort>> Graph::InputsOf(const proto::Node& node) const {
  const ops::Signature* signature = SignatureOf(node);
  if (signature == nullptr) return std::nullopt;
  return PortsOf(signature->inputs, node, *signature);
}

std::optional<std::vector<NodePort>> Graph::OutputsOf(const proto::Node& node) const {
  const ops::Signature* signature = SignatureOf(node);
  if (signature == nullptr) return std::nullopt;
  std::vector<NodePort> outputs = PortsOf(signature->outputs, node, *signature);
  Require(outputs.size() <= kMostOutputs, "it has more than ", kMostOutputs, " outputs");
  return outputs;
}

PartialShape Graph::DeclaredShape(const proto::Node& node) const {
  const std::string& op = node.op();
  const proto::AttrValue* shape = FindAttr(node, "shape");
  const bool declares = op.starts_with("Placeholder") || op == "Variable" || op == "VariableV2" ||
                        op == "VarHandleOp";
  if (!declares || shape == nullptr) return {};
  const bool empty_is_unknown =
      op == "Variable" ||
      (op == "Placeholder" && message_->versions().producer() < kScalarPlaceholderVersion);
  if (empty_is_unknown && shape->shape().dim().empty()) return {};
  return ToPartialShape(shape->shape());
}

}  // namespace weir::formats
