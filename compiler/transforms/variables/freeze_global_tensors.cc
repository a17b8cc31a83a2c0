#include "compiler/transforms/variables/freeze_global_tensors.h"

#include <cstdint>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/variables/bound_inputs.h"
#include "compiler/transforms/variables/handle_groups.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;
using tf_saved_model::GlobalTensorOp;

Value ScalarConstant(mlir::OpBuilder& builder, mlir::Location location, mlir::TypedAttr value) {
  const auto type = mlir::RankedTensorType::get({}, value.getType());
  return builder.create<tf::ConstOp>(location, mlir::DenseElementsAttr::get(type, value));
}

// The result of `read`, computed from a first operand that has become the variable's value.
Value ReadFromValue(Operation* read) {
  mlir::OpBuilder builder(read);
  const mlir::Location location = read->getLoc();
  const llvm::StringRef type = tf::OpType(read);
  llvm::SmallVector<Value> operands = read->getOperands();
  const auto create = [&](llvm::StringRef op, llvm::ArrayRef<mlir::NamedAttribute> attrs = {}) {
    return tf::CreateOp(builder, location, op, read->getResultTypes(), operands, attrs)
        ->getResult(0);
  };

  if (type == "ResourceGather") {
    auto batch_dims = read->getAttrOfType<mlir::IntegerAttr>("batch_dims");
    if (!batch_dims) batch_dims = builder.getI64IntegerAttr(0);
    operands.push_back(ScalarConstant(builder, location, batch_dims));
    return create("GatherV2", {{"batch_dims", batch_dims}});
  }
  if (type == "VarIsInitializedOp") {
    // In a graph, the node must go on depending on its input, which may be dead.
    tf::CreateOp(builder, location, "Identity", operands[0].getType(), operands);
    operands = {ScalarConstant(builder, location, builder.getBoolAttr(true))};
    return create("Identity");
  }
  if (type == "ResourceGatherNd") return create("GatherNd");
  return create(type == "VariableShape" ? "Shape" : "Identity");
}

void PassByValue(const HandleGroup& group) {
  GlobalTensorOp first = group.globals.front();
  const mlir::Type element = mlir::getElementTypeOrSelf(first.getType());
  const mlir::Type type = group.globals.size() == 1
                              ? mlir::Type(first.getValue()->getType())
                              : mlir::Type(mlir::UnrankedTensorType::get(element));

  for (Value handle : group.handles) {
    handle.setType(type);
    for (Operation* user : llvm::to_vector(handle.getUsers())) {
      if (user->getDiscardableAttr("T")) user->setAttr("T", mlir::TypeAttr::get(element));
    }
    for (Operation* read : llvm::filter_to_vector(handle.getUsers(), ReadsVariable)) {
      read->getResult(0).replaceAllUsesWith(ReadFromValue(read));
      read->erase();
    }
  }
}

class FreezeGlobalTensorsPass final
    : public mlir::PassWrapper<FreezeGlobalTensorsPass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FreezeGlobalTensorsPass)

  explicit FreezeGlobalTensorsPass(bool allow_mutable) { allow_mutable_ = allow_mutable; }
  FreezeGlobalTensorsPass(const FreezeGlobalTensorsPass& other) : PassWrapper(other) {}

  llvm::StringRef getArgument() const override { return "tf-saved-model-freeze-global-tensors"; }
  llvm::StringRef getDescription() const override {
    return "Turn immutable global tensors into constants";
  }

  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<tf::TfDialect, tf_executor::TfExecutorDialect>();
  }

  void runOnOperation() override {
    llvm::StringMap<GlobalTensorOp> frozen;
    for (const HandleGroup& group : GroupHandles(getOperation())) {
      const mlir::FailureOr<bool> freeze = ShouldFreeze(group);
      if (mlir::failed(freeze)) return signalPassFailure();
      if (!*freeze) continue;
      PassByValue(group);
      for (GlobalTensorOp global : group.globals) frozen[global.getSymName()] = global;
    }
    if (frozen.empty()) return;

    ReplaceBoundInputs(getOperation(), [&](mlir::OpBuilder& builder, llvm::StringRef symbol) {
      GlobalTensorOp global = frozen.lookup(symbol);
      if (!global) return static_cast<Operation*>(nullptr);
      return builder.create<tf::ConstOp>(global.getLoc(), *global.getValue()).getOperation();
    });
    for (auto& entry : frozen) entry.second.erase();
    RefreshFunctionTypes(getOperation());
  }

 private:
  mlir::FailureOr<bool> ShouldFreeze(const HandleGroup& group) const {
    for (GlobalTensorOp global : group.globals) {
      if (!global.getIsMutable() && global.getValue()) continue;
      if (allow_mutable_) return false;
      return global.emitError(
          "is not immutable; run tf-saved-model-optimize-global-tensors first, "
          "or set allow-mutable-tensors");
    }
    if (group.only_read) return true;
    return group.globals.front()->emitError("is immutable, but is not only read");
  }

  Option<bool> allow_mutable_{*this, "allow-mutable-tensors",
                              llvm::cl::desc("Leave mutable global tensors as they are")};
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateFreezeGlobalTensorsPass(bool allow_mutable_tensors) {
  return std::make_unique<FreezeGlobalTensorsPass>(allow_mutable_tensors);
}

}  // namespace weir
