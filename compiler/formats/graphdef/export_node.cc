#include "compiler/formats/graphdef/export_node.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/formats/graphdef/attributes.h"
#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/graphdef/import.h"
#include "compiler/formats/graphdef/structural_ops.h"
#include "compiler/formats/proto/tensors.h"

namespace weir::formats {
namespace {

using llvm::isa;
using mlir::Operation;

// These exist only in MLIR. `_class` names other nodes, which may have gone or been renamed.
constexpr llvm::StringRef kNotExported[] = {"device",
                                            "is_stateless",
                                            "shape_invariant",
                                            "_class",
                                            "arg_attrs",
                                            "res_attrs",
                                            "operandSegmentSizes",
                                            "resultSegmentSizes",
                                            "_disable_call_shape_inference"};

void SetType(proto::Node& node, const std::string& name, mlir::Type type) {
  proto::AttrValue value;
  value.set_type(ExportElementType(type));
  SetAttr(node, name, std::move(value));
}

void SetTypes(proto::Node& node, const std::string& name, mlir::TypeRange types) {
  proto::AttrValue value;
  proto::AttrValue::List& list = *value.mutable_list();
  for (const mlir::Type type : types) list.add_type(ExportElementType(type));
  SetAttr(node, name, std::move(value));
}

// Without them, TensorFlow takes a loop to keep the shapes that it starts with.
void SetOutputShapes(proto::Node& node, mlir::TypeRange types) {
  std::vector<PartialShape> shapes;
  for (const mlir::Type type : types)
    shapes.push_back(tf::ShapeOf(llvm::cast<mlir::ShapedType>(type)));
  SetAttr(node, "output_shapes", ExportAttribute(AttributeValue(shapes)));
}

void DescribeExecutorOp(Operation* op, proto::Node& node) {
  const llvm::StringRef type = op->getName().stripDialect().split('.').first;
  const mlir::Type output = op->getResult(0).getType();
  node.set_op(StrCat(tf_type::IsRef(output) ? "Ref" : "", type));
  if (!isa<tf_executor::LoopCondOp, tf_executor::ControlTriggerOp>(op)) SetType(node, "T", output);
  if (auto merge = llvm::dyn_cast<tf_executor::MergeOp>(op)) {
    SetAttr(node, "N",
            ExportAttribute(AttributeValue(static_cast<int64_t>(merge.getInputs().size()))));
  }
}

void DescribeControlFlow(Operation* op, proto::Node& node) {
  if (llvm::cast<mlir::BoolAttr>(op->getAttr("is_stateless")).getValue()) {
    node.set_op("Stateless" + node.op());
  }
  SetOutputShapes(node, op->getResultTypes());
  if (isa<tf::WhileOp>(op)) return SetTypes(node, "T", op->getOperandTypes());
  if (isa<tf::IfOp>(op)) SetType(node, "Tcond", op->getOperand(0).getType());
  SetTypes(node, "Tin", op->getOperands().drop_front().getTypes());
  SetTypes(node, "Tout", op->getResultTypes());
}

// Adds what the dialect leaves to the op's types and to defaults.
void DescribeTfOp(Operation* op, proto::Node& node) {
  node.set_op(tf::OpType(op).str());
  if (isa<tf::IfOp, tf::CaseOp, tf::WhileOp>(op)) {
    DescribeControlFlow(op, node);
  } else if (isa<tf::PartitionedCallOp, tf::StatefulPartitionedCallOp>(op)) {
    SetTypes(node, "Tin", op->getOperandTypes());
    SetTypes(node, "Tout", op->getResultTypes());
  } else if (isa<tf::ConstOp>(op)) {
    SetType(node, "dtype", op->getResult(0).getType());
  } else if (const ops::OpDef* definition = tf::DefinitionOf(op)) {
    const Attributes complete = tf::AttributesOf(op, *definition);
    for (const ops::AttrDef& attr : definition->signature().attrs) {
      if (!op->hasAttr(attr.name) && attr.kind != ops::AttrDef::Kind::kFunc &&
          complete.Has(attr.name)) {
        SetAttr(node, attr.name, ExportAttribute(complete.all().at(attr.name)));
      }
    }
  } else if (op->getNumResults() == 1 && FindStructuralOp(node.op()) && !FindAttr(node, "T") &&
             !FindAttr(node, "dtype")) {
    SetType(node, node.op().starts_with("Variable") ? "dtype" : "T", op->getResult(0).getType());
  }
}

// The name of the list to which each output belongs.
std::vector<std::string> OutputLists(Operation* op, const proto::Node& node) {
  const ops::Signature* signature = FindStructuralOp(node.op());
  if (const ops::OpDef* definition = tf::DefinitionOf(op); definition && !signature) {
    signature = &definition->signature();
  }

  std::vector<std::string> names;
  if (signature != nullptr) {
    for (const NodePort& port : PortsOf(signature->outputs, node, *signature)) {
      names.emplace_back(port.name);
    }
  } else if (auto stored = op->getAttrOfType<mlir::ArrayAttr>(kOutputNames)) {
    for (const mlir::Attribute name : stored) {
      if (auto text = llvm::dyn_cast<mlir::StringAttr>(name)) names.push_back(text.str());
    }
  }
  // TensorFlow's most common name is the best guess for an op of which nothing is known.
  names.resize(op->getNumResults(), "output");
  return names;
}

}  // namespace

std::vector<std::string> ExportNode(Operation* op, proto::Node& node) {
  const bool is_executor_op = isa_and_present<tf_executor::TfExecutorDialect>(op->getDialect());
  if ((!is_executor_op && tf::OpType(op).empty()) || op->getNumRegions() > 0) {
    Unsupported("a GraphDef has no form for it");
  }
  mlir::NamedAttrList attributes(op->getAttrDictionary());
  if (auto device = op->getAttrOfType<mlir::StringAttr>("device")) node.set_device(device.str());

  std::vector<std::string> outputs;
  if (auto call = llvm::dyn_cast<tf::LegacyCallOp>(op)) {
    node.set_op(call.getF().str());
    for (unsigned i = 0; i < op->getNumResults(); ++i) outputs.push_back(ResultName(i) + ":0");
    return outputs;
  }

  ExportAttributes(attributes, "", *node.mutable_attr());
  if (is_executor_op) {
    DescribeExecutorOp(op, node);
  } else {
    DescribeTfOp(op, node);
  }
  std::ranges::sort(node.mutable_attr()->pointer_begin(), node.mutable_attr()->pointer_end(), {},
                    &proto::Attr::key);

  std::map<std::string, int> counts;
  for (const std::string& list : OutputLists(op, node)) {
    outputs.push_back(StrCat(list, ":", counts[list]++));
  }
  return outputs;
}

void ExportAttributes(llvm::ArrayRef<mlir::NamedAttribute> attributes, llvm::StringRef prefix,
                      google::protobuf::RepeatedPtrField<proto::Attr>& messages) {
  for (const mlir::NamedAttribute attribute : attributes) {
    llvm::StringRef name = attribute.getName();
    if (!name.consume_front(prefix) || name.contains('.') ||
        llvm::is_contained(kNotExported, name)) {
      continue;
    }
    proto::Attr& message = *messages.Add();
    message.set_key(name.str());
    *message.mutable_value() = ExportAttribute(attribute.getValue());
  }
}

void SetAttr(proto::Node& node, const std::string& name, proto::AttrValue value) {
  const auto found = std::ranges::find(*node.mutable_attr(), name, &proto::Attr::key);
  proto::Attr& attr = found != node.mutable_attr()->end() ? *found : *node.add_attr();
  attr.set_key(name);
  *attr.mutable_value() = std::move(value);
}

std::string ResultName(unsigned index) { return StrCat("result", index); }

}  // namespace weir::formats
