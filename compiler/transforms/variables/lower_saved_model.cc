#include "compiler/transforms/variables/lower_saved_model.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/variables/bound_inputs.h"
#include "llvm/ADT/StringMap.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::func::FuncOp;
using tf_saved_model::AssetOp;
using tf_saved_model::GlobalTensorOp;
using tf_saved_model::SessionInitializerOp;

constexpr llvm::StringLiteral kInit = "init";

Operation* CreateHandle(mlir::OpBuilder& builder, GlobalTensorOp global) {
  return tf::CreateOp(
      builder, global.getLoc(), "VarHandleOp", HandleType(global.getType()), {},
      {{"container", builder.getStringAttr("")}, {"shared_name", global.getSymNameAttr()}});
}

Operation* CreatePath(mlir::OpBuilder& builder, AssetOp asset) {
  const Tensor path = Tensor::Scalar(asset.getFilename().str());
  return builder.create<tf::ConstOp>(asset.getLoc(), tf::ToAttribute(path, builder.getContext()));
}

void LowerBoundInputs(mlir::ModuleOp module) {
  llvm::StringMap<Operation*> symbols;
  for (auto global : module.getOps<GlobalTensorOp>()) symbols[global.getSymName()] = global;
  for (auto asset : module.getOps<AssetOp>()) symbols[asset.getSymName()] = asset;
  ReplaceBoundInputs(module, [&](mlir::OpBuilder& builder, llvm::StringRef name) -> Operation* {
    Operation* symbol = symbols.lookup(name);
    if (auto asset = llvm::dyn_cast_if_present<AssetOp>(symbol)) return CreatePath(builder, asset);
    return symbol != nullptr ? CreateHandle(builder, llvm::cast<GlobalTensorOp>(symbol)) : nullptr;
  });
}

// An init op that only groups other empty groups is common.
bool DoesSomething(FuncOp initializer) {
  const auto check = [](Operation* op) {
    const bool idle = llvm::isa<FuncOp, tf_executor::GraphOp, tf_executor::IslandOp>(op) ||
                      op->hasTrait<mlir::OpTrait::IsTerminator>() || tf::OpType(op) == "NoOp" ||
                      mlir::isMemoryEffectFree(op);
    return idle ? mlir::WalkResult::advance() : mlir::WalkResult::interrupt();
  };
  return initializer.walk(check).wasInterrupted();
}

// Fills the body of @init, and erases the ops that it replaces.
void BuildInit(mlir::ModuleOp module, mlir::OpBuilder& builder) {
  for (auto global : llvm::make_early_inc_range(module.getOps<GlobalTensorOp>())) {
    if (global.getValue()) {
      const mlir::Value handle = CreateHandle(builder, global)->getResult(0);
      const mlir::Value value = builder.create<tf::ConstOp>(global.getLoc(), *global.getValue());
      tf::CreateOp(builder, global.getLoc(), "AssignVariableOp", {}, {handle, value});
    }
    global.erase();
  }
  for (auto asset : llvm::make_early_inc_range(module.getOps<AssetOp>())) asset.erase();

  for (auto session : llvm::make_early_inc_range(module.getOps<SessionInitializerOp>())) {
    for (auto symbol : session.getInitializers().getAsRange<mlir::SymbolRefAttr>()) {
      auto initializer = module.lookupSymbol<FuncOp>(symbol);
      if (!initializer) continue;  // It was listed twice, and is gone.
      if (DoesSomething(initializer)) {
        tf::CreateOp(builder, session.getLoc(), "StatefulPartitionedCall", {}, {}, {{"f", symbol}});
        initializer.setPrivate();
      } else {
        initializer.erase();
      }
    }
    session.erase();
  }
}

void StripAttributes(FuncOp function) {
  function->removeAttr(tf_saved_model::kExportedNames);
  function->removeAttr(tf_saved_model::kInitializerType);
  const auto index_path = mlir::StringAttr::get(function.getContext(), tf_saved_model::kIndexPath);
  for (unsigned i = 0; i < function.getNumArguments(); ++i) function.removeArgAttr(i, index_path);
  for (unsigned i = 0; i < function.getNumResults(); ++i) function.removeResultAttr(i, index_path);
}

mlir::LogicalResult LowerSavedModel(mlir::ModuleOp module) {
  if (!module->removeAttr(tf_saved_model::kSemantics)) return mlir::success();
  LowerBoundInputs(module);

  mlir::OpBuilder builder(module.getContext());
  mlir::OwningOpRef<FuncOp> init =
      builder.create<FuncOp>(module.getLoc(), kInit, builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(init->addEntryBlock());
  BuildInit(module, builder);
  for (FuncOp function : module.getOps<FuncOp>()) StripAttributes(function);
  if (init->front().empty()) return mlir::success();

  builder.create<mlir::func::ReturnOp>(module.getLoc());
  if (Operation* taken = module.lookupSymbol(kInit)) {
    return taken->emitError("the name @") << kInit << " is needed for the model's initialiser";
  }
  module.push_back(init.release());
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLowerSavedModelPass() {
  return MakeModulePass({"tf-saved-model-lower-to-init",
                         "Replace global tensors, assets and initialisers with an @init function"},
                        LowerSavedModel);
}

}  // namespace weir
