#include "compiler/transforms/variables/references_to_resources.h"

#include <string>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/ops/op_def.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/variables/bound_inputs.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSwitch.h"

namespace weir {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::Value;

// The op that does to a resource what `type` does to a reference, or nothing.
std::string ResourceFormOf(StringRef type) {
  if (type.starts_with("Apply") || type.starts_with("Scatter") || type == "CountUpTo" ||
      type == "StridedSliceAssign") {
    return ("Resource" + type).str();
  }
  return llvm::StringSwitch<const char*>(type)
      .Case("Assign", "AssignVariableOp")
      .Case("AssignAdd", "AssignAddVariableOp")
      .Case("AssignSub", "AssignSubVariableOp")
      .Case("IsVariableInitialized", "VarIsInitializedOp")
      .Default("");
}

// Whether some assignment may give a variable a shape other than the one that it declares.
bool ChangesShapes(mlir::ModuleOp module) {
  const auto check = [](Operation* op) {
    auto validate = tf::OpType(op) == "Assign" ? op->getAttrOfType<mlir::BoolAttr>("validate_shape")
                                               : mlir::BoolAttr();
    return validate && !validate.getValue() ? mlir::WalkResult::interrupt()
                                            : mlir::WalkResult::advance();
  };
  return module.walk(check).wasInterrupted();
}

class Converter {
 public:
  explicit Converter(mlir::ModuleOp module)
      : builder_(module.getContext()), changes_shapes_(ChangesShapes(module)) {}

  // Ops must come in the order in which their values are defined, an island after its body.
  void Convert(Operation* op) {
    builder_.setInsertionPoint(op);
    const StringRef type = tf::OpType(op);
    const auto is_handle = [&](Value value) { return handles_.contains(value); };
    if (type == "Variable" || type == "VariableV2") return ConvertVariable(op);
    if (llvm::none_of(op->getOperands(), is_handle)) return;

    if (llvm::isa<tf_executor::YieldOp>(op)) {
      for (auto [from, to] : llvm::zip(op->getOperands(), op->getParentOp()->getResults())) {
        if (is_handle(from)) Alias(to, from);
      }
    } else if (llvm::isa<tf_executor::FetchOp>(op)) {
      ReadOperands(op, 0);
      for (auto [from, to] : llvm::zip(op->getOperands(), op->getParentOp()->getResults())) {
        to.setType(from.getType());
      }
    } else if (type == "Identity" || type == "RefIdentity") {
      Replace(op, CreateAlias(op));
    } else if (IsVariableOp(op)) {
      ConvertVariableOp(op);
    } else if (ForwardsReference(op)) {
      ConvertForwarding(op);
    } else {
      ReadOperands(op, 0);
    }
  }

  // Whether an error has been reported.
  bool failed() const { return failed_; }

 private:
  void Alias(Value alias, Value handle) {
    alias.setType(handle.getType());
    handles_.insert(alias);
  }

  static void Replace(Operation* op, mlir::ValueRange results) {
    op->replaceAllUsesWith(results);
    op->erase();
  }

  Value CreateAlias(Operation* op) {
    const Value handle = op->getOperand(0);
    const Value alias =
        tf::CreateOp(builder_, op->getLoc(), "Identity", handle.getType(), handle)->getResult(0);
    handles_.insert(alias);
    return alias;
  }

  void ConvertVariable(Operation* op) {
    if (op->getNumResults() != 1) return;
    auto held = llvm::dyn_cast<mlir::TensorType>(tf_type::DropRef(op->getResult(0).getType()));
    if (!held) return;
    if (changes_shapes_) held = mlir::UnrankedTensorType::get(held.getElementType());

    auto name = op->getAttrOfType<mlir::StringAttr>("shared_name");
    if (!name || name.empty()) name = builder_.getStringAttr(tf::NodeName(op));
    const mlir::Attribute container = op->getAttr("container");
    Operation* handle = tf::CreateOp(
        builder_, op->getLoc(), "VarHandleOp", HandleType(held), {},
        {{"container", container ? container : builder_.getStringAttr("")}, {"shared_name", name}});
    handles_.insert(handle->getResult(0));
    Replace(op, handle->getResults());
  }

  bool IsVariableOp(Operation* op) const {
    const StringRef type = tf::OpType(op);
    // ScatterNd makes a new tensor, and takes no variable.
    return handles_.contains(op->getOperand(0)) && op->getNumResults() == 1 &&
           !ResourceFormOf(type).empty() && type != "ScatterNd" &&
           type != "ScatterNdNonAliasingAdd";
  }

  void ConvertVariableOp(Operation* op) {
    const bool yields_reference = tf_type::IsRef(op->getResult(0).getType());
    Operation* converted =
        tf::CreateOp(builder_, op->getLoc(), ResourceFormOf(tf::OpType(op)),
                     yields_reference ? mlir::TypeRange() : mlir::TypeRange(op->getResults()),
                     op->getOperands());

    unsigned variables = 1;
    const ops::OpDef* definition = tf::DefinitionOf(converted);
    if (definition != nullptr) {
      const ops::Signature& signature = definition->signature();
      variables = llvm::count_if(
          signature.inputs, [](const ops::ArgDef& in) { return in.dtype == DType::kResource; });
      for (const ops::AttrDef& attr : signature.attrs) {
        const mlir::Attribute value = op->getAttr(attr.name);
        if (value && !signature.IsDerived(attr.name)) converted->setAttr(attr.name, value);
      }
    }
    builder_.setInsertionPoint(converted);
    ReadOperands(converted, variables);

    // No verifier knows the reference form, and later passes rely on this one.
    if (definition != nullptr) {
      const Status status = tf::CheckAgainstDefinition(converted, *definition);
      if (!status.ok()) tf::EmitNodeError(op) << status.message();
      failed_ |= !status.ok();
    }

    builder_.setInsertionPoint(op);
    Replace(op, yields_reference ? CreateAlias(op) : converted->getResult(0));
  }

  // RefSwitch, RefEnter and their like.
  bool ForwardsReference(Operation* op) const {
    if (auto sink = llvm::dyn_cast<tf_executor::NextIterationSinkOp>(op)) {
      return handles_.contains(sink.getToken().getDefiningOp()->getResult(0));
    }
    return llvm::isa<tf_executor::SwitchOp, tf_executor::EnterOp, tf_executor::ExitOp,
                     tf_executor::MergeOp>(op) &&
           handles_.contains(op->getOperand(0)) && tf_type::IsRef(op->getResult(0).getType());
  }

  void ConvertForwarding(Operation* op) {
    op->removeAttr("T");
    if (llvm::isa<tf_executor::NextIterationSinkOp>(op)) return;
    for (const Value result : op->getResults()) {
      if (tf_type::IsRef(result.getType())) Alias(result, op->getOperand(0));
    }
    if (!llvm::isa<tf_executor::MergeOp>(op)) return ReadOperands(op, 1);

    // Its inputs may be different variables, and one may come from later in a loop.
    Value merged = op->getResult(0);
    merged.setType(HandleType(
        mlir::UnrankedTensorType::get(tf_type::SubtypeOf(merged.getType()).getElementType())));
    for (const Value input : op->getOperands()) {
      if (input.getDefiningOp<tf_executor::NextIterationSourceOp>()) Alias(input, merged);
    }
  }

  // Gives `op` the values of the variables among its operands, from `first` on.
  void ReadOperands(Operation* op, unsigned first) {
    for (mlir::OpOperand& operand :
         op->getOpOperands().drop_front(std::min(first, op->getNumOperands()))) {
      const Value handle = operand.get();
      if (!handles_.contains(handle)) continue;
      Operation* read = tf::CreateOp(builder_, op->getLoc(), "ReadVariableOp",
                                     tf_type::SubtypeOf(handle.getType()), handle);
      if (llvm::isa<tf_executor::GraphOp>(op->getParentOp())) {
        const auto controls = llvm::filter_to_vector(op->getOperands(), tf_executor::IsControl);
        read = tf_executor::IslandOp::wrap(builder_, read, controls);
      }
      operand.set(read->getResult(0));
    }
  }

  mlir::OpBuilder builder_;
  bool changes_shapes_;
  bool failed_ = false;
  // The handles that stand for references.
  llvm::DenseSet<Value> handles_;
};

void DropReferenceTypes(mlir::Block* block) {
  for (Value argument : block->getArguments())
    argument.setType(tf_type::DropRef(argument.getType()));
  for (Operation& op : *block) {
    for (Value result : op.getResults()) result.setType(tf_type::DropRef(result.getType()));
  }
}

mlir::LogicalResult ConvertReferences(mlir::ModuleOp module) {
  const auto find_reference = [](Operation* op) {
    return llvm::any_of(op->getResultTypes(), tf_type::IsRef) ? mlir::WalkResult::interrupt()
                                                              : mlir::WalkResult::advance();
  };
  if (!module.walk(find_reference).wasInterrupted()) return mlir::success();

  Converter converter(module);
  module.walk([&](Operation* op) { converter.Convert(op); });
  module.walk(DropReferenceTypes);
  RefreshFunctionTypes(module);
  return mlir::failure(converter.failed());
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateReferencesToResourcesPass() {
  return MakeModulePass({"tf-references-to-resources",
                         "Turn TensorFlow 1's reference variables into resource variables"},
                        ConvertReferences);
}

}  // namespace weir
