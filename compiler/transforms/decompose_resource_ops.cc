#include "compiler/transforms/decompose_resource_ops.h"

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/optimizers/steps.h"
#include "compiler/transforms/optimizers/term.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/core/dtype.h"

namespace weir {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::Type;
using mlir::Value;

mlir::TensorType UnrankedLike(Value value) {
  return mlir::UnrankedTensorType::get(mlir::getElementTypeOrSelf(value));
}

bool MayBeScalar(Value value) {
  const auto type = llvm::cast<mlir::TensorType>(value.getType());
  return !type.hasRank() || type.getRank() == 0;
}

// Makes the ops that replace one op, which is known to fit its definition.
class Decomposer {
 public:
  Decomposer(Operation* op, bool checks_shapes)
      : op_(op), builder_(op), checks_shapes_(checks_shapes) {}

  void Gather() {
    const auto given = op_->getAttrOfType<mlir::IntegerAttr>("batch_dims");
    const int64_t batch_dims = given ? given.getInt() : 0;
    const mlir::NamedAttribute attributes =
        builder_.getNamedAttr("batch_dims", builder_.getI64IntegerAttr(batch_dims));
    const Value result = op_->getResult(0);
    const Value params = Read(op_->getOperand(0), result);
    const Value axis = builder_.Constant(Tensor::Scalar(batch_dims));
    op_->replaceAllUsesWith(builder_.Node("GatherV2", result.getType(),
                                          {params, op_->getOperand(1), axis}, attributes));
  }

  void GatherNd() {
    const Value result = op_->getResult(0);
    const Value params = Read(op_->getOperand(0), result);
    op_->replaceAllUsesWith(
        builder_.Node("GatherNd", result.getType(), {params, op_->getOperand(1)}));
  }

  void Accumulate(StringRef pure_op) { Update(pure_op, op_->getOperand(1), {}); }

  // Each index is a row, and a scalar update stands for all.
  void Scatter(StringRef verb) {
    const Value rows = op_->getOperand(1);
    Value updates = op_->getOperand(2);
    if (MayBeScalar(updates)) {
      const Value old = Read(op_->getOperand(0), updates);
      const Value selected =
          builder_.Op("GatherV2", UnrankedLike(updates), {old, rows, builder_.Int(0)});
      const Value shape =
          builder_.Op("Shape", mlir::UnrankedTensorType::get(builder_.getI64Type()), selected);
      updates = builder_.Op("BroadcastTo", UnrankedLike(updates), {updates, shape});
    }
    const Value indices = builder_.Op("ExpandDims", UnrankedLike(rows), {rows, builder_.Int(-1)});
    Update(("TensorScatter" + verb).str(), {indices, updates}, {});
  }

  void ScatterNd(StringRef verb) {
    Update(("TensorScatter" + verb).str(), op_->getOperands().drop_front(), {"bad_indices_policy"});
  }

  void StridedSliceAssign() {
    Update("TensorStridedSliceUpdate", op_->getOperands().drop_front(),
           {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"});
  }

  void Optimize(optimizers::Step step, const ops::OpDef& definition) {
    const std::vector<ops::ArgDef>& inputs = definition.signature().inputs;
    optimizers::Operands operands;
    for (const auto [input, operand] : llvm::zip(inputs, op_->getOperands())) {
      const bool is_variable = input.dtype == DType::kResource;
      operands.try_emplace(input.name, builder_,
                           is_variable ? Read(operand, op_->getOperands().back()) : operand);
    }
    const optimizers::Operands before = operands;
    step(operands, tf::AttributesOf(op_, definition));
    for (const auto [input, operand] : llvm::zip(inputs, op_->getOperands())) {
      const Value next = operands.at(input.name).value();
      if (next != before.at(input.name).value()) Assign(operand, next);
    }
  }

 private:
  // `like` has the variable's dtype, for a handle that does not say.
  Value Read(Value handle, Value like) {
    const auto resource = llvm::cast<tf_type::ResourceType>(mlir::getElementTypeOrSelf(handle));
    const llvm::ArrayRef<mlir::TensorType> held = resource.getSubtypes();
    const bool says =
        held.size() == 1 && held[0].getElementType() == mlir::getElementTypeOrSelf(like);
    return builder_.Op("ReadVariableOp", says ? held[0] : UnrankedLike(like), handle);
  }

  // An operand that broadcasts must not change the variable's shape, which a host can check.
  void Assign(Value handle, Value value) {
    builder_.Node("AssignVariableOp", {}, {handle, value},
                  builder_.getNamedAttr("validate_shape", builder_.getBoolAttr(checks_shapes_)));
  }

  // Assigns `pure_op` of the old value and `operands`, the last of which has the variable's dtype.
  void Update(StringRef pure_op, mlir::ValueRange operands,
              llvm::ArrayRef<StringRef> kept_attributes) {
    llvm::SmallVector<Value> all = {Read(op_->getOperand(0), operands.back())};
    llvm::append_range(all, operands);
    mlir::NamedAttrList attributes;
    for (const StringRef name : kept_attributes) {
      if (const mlir::Attribute value = op_->getAttr(name)) attributes.set(name, value);
    }
    Assign(op_->getOperand(0), builder_.Op(pure_op, all[0].getType(), all, attributes));
  }

  Operation* op_;
  TfBuilder builder_;
  bool checks_shapes_;
};

// These two return whether they have made the op's replacement.
bool DecomposeInPlaceUpdate(Operation* op, Decomposer decomposer) {
  StringRef type = tf::OpType(op);
  if (type == "AssignAddVariableOp" || type == "AssignSubVariableOp") {
    decomposer.Accumulate(type == "AssignAddVariableOp" ? "AddV2" : "Sub");
  } else if (type.consume_front("ResourceScatterNd")) {
    decomposer.ScatterNd(type);
  } else if (type.consume_front("ResourceScatter") && type != "Mul" && type != "Div") {
    decomposer.Scatter(type);
  } else {
    return false;
  }
  return true;
}

bool DecomposeOther(Operation* op, const ops::OpDef& definition, Decomposer decomposer) {
  const StringRef type = tf::OpType(op);
  if (const optimizers::Step step = optimizers::FindStep(type)) {
    decomposer.Optimize(step, definition);
  } else if (type == "ResourceGather") {
    decomposer.Gather();
  } else if (type == "ResourceGatherNd") {
    decomposer.GatherNd();
  } else if (type == "ResourceStridedSliceAssign") {
    decomposer.StridedSliceAssign();
  } else {
    return type == "DisableCopyOnRead";
  }
  return true;
}

class DecompositionPass final
    : public mlir::PassWrapper<DecompositionPass, mlir::OperationPass<mlir::func::FuncOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DecompositionPass)

  explicit DecompositionPass(bool keep_updates_in_place) {
    keep_updates_in_place_ = keep_updates_in_place;
  }
  DecompositionPass(const DecompositionPass& other) : PassWrapper(other) {}

  StringRef getName() const override { return getArgument(); }
  StringRef getArgument() const override { return "tf-device-decompose-resource-ops"; }
  StringRef getDescription() const override {
    return "Spell out computations on variables as reads, pure ops and assignments";
  }

  void runOnOperation() override {
    DecomposeResourceOps(getOperation().getBody(), keep_updates_in_place_);
  }

 private:
  Option<bool> keep_updates_in_place_{
      *this, "keep-updates-in-place",
      llvm::cl::desc("Keep additions and scatters, whose host kernels are atomic")};
};

}  // namespace

void DecomposeResourceOps(mlir::Region& region, bool keep_updates_in_place) {
  region.walk([&](Operation* op) {
    const ops::OpDef* definition = tf::DefinitionOf(op);
    if (definition == nullptr || !definition->is_stateful()) return;
    const Decomposer decomposer(op, /*checks_shapes=*/keep_updates_in_place);
    if (DecomposeOther(op, *definition, decomposer) ||
        (!keep_updates_in_place && DecomposeInPlaceUpdate(op, decomposer))) {
      op->erase();
    }
  });
}

std::unique_ptr<mlir::Pass> CreateDecomposeResourceOpsPass(bool keep_updates_in_place) {
  return std::make_unique<DecompositionPass>(keep_updates_in_place);
}

}  // namespace weir
