#include "compiler/formats/graphdef/import_node.h"

#include <algorithm>

#include "compiler/dialect/tf/interchange.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/dialect/tf_type/types.h"

namespace weir::formats {
namespace {

using llvm::StringRef;

constexpr StringRef kExecutorOps[] = {"Switch", "_SwitchN", "Merge",         "Enter",
                                      "Exit",   "LoopCond", "ControlTrigger"};
constexpr StringRef kControlFlowOps[] = {"If", "Case", "While"};
constexpr StringRef kCallOps[] = {"PartitionedCall", "StatefulPartitionedCall"};

// Shapes that TensorFlow inferred when it wrote the file. Editing a graph leaves them stale.
constexpr StringRef kShapeHints[] = {"_output_shapes", "_input_shapes", "_handle_dtypes",
                                     "_handle_shapes"};

// `op` without `prefix`, if it then is one of `ops`. Otherwise empty.
StringRef Match(StringRef op, StringRef prefix, llvm::ArrayRef<StringRef> ops) {
  op.consume_front(prefix);
  return llvm::is_contained(ops, op) ? op : StringRef();
}

mlir::Location LocationOf(const proto::Node& node, mlir::MLIRContext* context) {
  return mlir::NameLoc::get(mlir::StringAttr::get(context, node.name()));
}

// Whether the op's own tensors tell the attribute, so that it need not be stored. They cannot tell
// where one list ends and the next begins, nor the dtype of a list that is empty.
bool IsImplied(StringRef attr, const std::vector<ops::ArgDef>& args, const proto::Node& node) {
  const bool one_list = std::ranges::count_if(args, &ops::ArgDef::is_list) == 1;
  return std::ranges::any_of(args, [&](const ops::ArgDef& arg) {
    if (!arg.is_list()) return arg.type_attr == attr;
    if (arg.count_attr == attr || arg.type_list_attr == attr) return one_list;
    const proto::AttrValue* count = FindAttr(node, arg.count_attr);
    return arg.type_attr == attr && count != nullptr && count->i() > 0;
  });
}

// The dialect's calls and control flow name their functions by plain symbols.
mlir::Attribute PlainSymbols(mlir::Attribute attribute) {
  if (auto function = llvm::dyn_cast<tf_type::FuncAttr>(attribute)) return function.getName();
  auto list = llvm::dyn_cast<mlir::ArrayAttr>(attribute);
  if (!list) return attribute;
  return mlir::ArrayAttr::get(list.getContext(), llvm::map_to_vector(list, PlainSymbols));
}

void AdaptToFunctionalOp(mlir::NamedAttrList& attributes) {
  for (const StringRef implied : {"T", "Tin", "Tout", "Tcond", "output_shapes"}) {
    attributes.erase(implied);
  }
  for (const StringRef name : {"f", "then_branch", "else_branch", "branches", "cond", "body"}) {
    if (const mlir::Attribute value = attributes.get(name))
      attributes.set(name, PlainSymbols(value));
  }
}

// State without a name belongs to its node. A node may be imported into several functions and be
// inlined, so it is given a name that says so.
void NameState(const proto::Node& node, std::string_view function,
               mlir::NamedAttrList& attributes) {
  auto name = llvm::dyn_cast_if_present<mlir::StringAttr>(attributes.get("shared_name"));
  if (!name || !name.empty()) return;
  const proto::AttrValue* by_name = FindAttr(node, "use_node_name_sharing");
  const bool is_private = !function.empty() && (by_name == nullptr || !by_name->b());
  attributes.set("shared_name", mlir::StringAttr::get(
                                    name.getContext(),
                                    is_private ? StrCat(node.name(), "@", function) : node.name()));
}

// An op class silently drops an attribute of the wrong kind, and its accessor then reads null.
mlir::Operation* RequireAttributes(mlir::Operation* op, const mlir::NamedAttrList& given) {
  for (const mlir::NamedAttribute attribute : given) {
    Require(op->getAttr(attribute.getName()) != nullptr, "attribute '",
            attribute.getName().strref(), "' has a value of the wrong kind");
  }
  return op;
}

}  // namespace

mlir::Operation* NodeImporter::Import(mlir::OpBuilder& builder, const proto::Node& node,
                                      std::string_view function, const NodeOperands& operands,
                                      const std::vector<NodePort>& outputs) {
  const mlir::Location location = LocationOf(node, context_);
  mlir::NamedAttrList attributes = AttributesOf(node);
  NameState(node, function, attributes);
  llvm::SmallVector<mlir::Type> results = ResultTypes(node, outputs, attributes);

  StringRef op = node.op();
  if (graph_.FindFunction(op) != nullptr) {
    attributes.set("f", symbol_for_(node.op()));
    op = "LegacyCall";
  } else if (const StringRef plain = Match(op, "Ref", kExecutorOps);
             !plain.empty() && graph_.Knows(node)) {
    const size_t expected = graph_.InputsOf(node).value().size();
    Require(operands.data.size() == expected, "expected ", expected, " inputs, not ",
            operands.data.size());
    results.push_back(builder.getType<tf_executor::ControlType>());
    mlir::OperationState state(location, ("tf_executor." + plain).str(), operands.data, results,
                               attributes);
    state.addOperands(operands.controls);
    return RequireAttributes(builder.create(state), attributes);
  } else if (const StringRef stateful = Match(op, "Stateless", kControlFlowOps);
             !stateful.empty()) {
    AdaptToFunctionalOp(attributes);
    attributes.set("is_stateless", builder.getBoolAttr(stateful != op));
    op = stateful;
  } else if (llvm::is_contained(kCallOps, op)) {
    AdaptToFunctionalOp(attributes);
  }
  mlir::Operation* inner = tf::CreateOp(builder, location, op, results, operands.data, attributes);
  tf::AddWhatTensorFlowRequires(RequireAttributes(inner, attributes));
  return tf_executor::IslandOp::wrap(builder, inner, operands.controls);
}

mlir::Operation* NodeImporter::ImportSource(mlir::OpBuilder& builder, const proto::Node& node,
                                            const std::vector<NodePort>& outputs) {
  const mlir::NamedAttrList attributes = AttributesOf(node);
  llvm::SmallVector<mlir::Type> results = ResultTypes(node, outputs, attributes);
  results.push_back(builder.getType<tf_executor::TokenType>());
  results.push_back(builder.getType<tf_executor::ControlType>());
  return builder.create<tf_executor::NextIterationSourceOp>(LocationOf(node, context_), results,
                                                            mlir::ValueRange(), attributes);
}

void NodeImporter::ImportSink(mlir::OpBuilder& builder, const proto::Node& node,
                              mlir::Operation* source, const NodeOperands& operands) {
  Require(operands.data.size() == 1, "expected 1 input, not ", operands.data.size());
  const mlir::Value token = llvm::cast<tf_executor::NextIterationSourceOp>(source).getToken();
  builder
      .create<tf_executor::NextIterationSinkOp>(LocationOf(node, context_), token, operands.data[0],
                                                operands.controls)
      ->setAttrs(source->getAttrDictionary());
}

void NodeImporter::ImportAttributes(const google::protobuf::RepeatedPtrField<proto::Attr>& messages,
                                    std::string_view prefix, mlir::NamedAttrList& attributes) {
  for (const proto::Attr& attr : messages) {
    if (attr.key().empty() || llvm::is_contained(kShapeHints, attr.key())) continue;
    attributes.set(std::string(prefix) + attr.key(), attributes_.Import(attr.value()));
  }
}

mlir::NamedAttrList NodeImporter::AttributesOf(const proto::Node& node) {
  mlir::NamedAttrList attributes;
  ImportAttributes(node.attr(), "", attributes);
  attributes.set("device", mlir::StringAttr::get(context_, node.device()));
  if (const ops::OpDef* definition = graph_.DefinitionOf(node)) {
    ApplyDefinition(node, *definition, attributes);
  }
  if (node.op() == "Placeholder" && !graph_.DeclaredShape(node).dims) {
    attributes.set("shape", tf_type::ShapeAttr::getUnranked(context_));
  }
  return attributes;
}

void NodeImporter::ApplyDefinition(const proto::Node& node, const ops::OpDef& definition,
                                   mlir::NamedAttrList& attributes) {
  const ops::Signature& signature = definition.signature();
  for (const ops::AttrDef& attr : signature.attrs) {
    if (IsImplied(attr.name, signature.inputs, node) ||
        IsImplied(attr.name, signature.outputs, node)) {
      attributes.erase(attr.name);
    } else if (attr.default_value && attr.kind != ops::AttrDef::Kind::kFunc &&
               !attributes.get(attr.name)) {
      // A tensor in this short-lived message must not be shared.
      const auto message = std::make_shared<proto::AttrValue>(ExportAttribute(*attr.default_value));
      attributes.set(attr.name, AttributeImporter(context_, message, symbol_for_).Import(*message));
    }
  }
}

llvm::SmallVector<mlir::Type> NodeImporter::ResultTypes(
    const proto::Node& node, const std::vector<NodePort>& outputs,
    const mlir::NamedAttrList& attributes) const {
  // A function may have the name of an op, and any number of results.
  const bool is_call = graph_.FindFunction(node.op()) != nullptr;
  if (node.op() == "Const" && !is_call) {
    auto value = llvm::dyn_cast_if_present<mlir::ElementsAttr>(attributes.get("value"));
    Require(value != nullptr, "attribute 'value' must be a tensor");
    return {value.getType()};
  }

  const PartialShape shape = graph_.DeclaredShape(node);
  if (node.op() == "VarHandleOp" && !is_call) {
    const proto::AttrValue* dtype = FindAttr(node, "dtype");
    Require(dtype != nullptr, "attribute 'dtype' is missing");
    const mlir::TensorType held =
        tf::ToTensorType(shape, ImportElementType(dtype->type(), context_));
    return {mlir::RankedTensorType::get({}, tf_type::ResourceType::get(context_, held))};
  }
  return llvm::map_to_vector(outputs, [&](const NodePort& output) -> mlir::Type {
    return tf::ToTensorType(shape, ImportElementType(output.type, context_));
  });
}

}  // namespace weir::formats
