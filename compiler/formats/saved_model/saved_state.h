// Brings the contents of a model's checkpoint into its module.

#ifndef WEIR_COMPILER_FORMATS_SAVED_MODEL_SAVED_STATE_H_
#define WEIR_COMPILER_FORMATS_SAVED_MODEL_SAVED_STATE_H_

#include <optional>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/saved_model/meta_graph.h"
#include "compiler/formats/saved_model/restore_plan.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::formats {

// The checkpoint is opened only if something in it is needed. Errors are thrown as a Failure.
class SavedState {
 public:
  explicit SavedState(const MetaGraph& model);

  const RestorePlan& plan() const { return plan_; }

  // Makes a global tensor of each saved variable that the module uses. In public functions, bound
  // inputs replace its VarHandleOps; those elsewhere are given the global tensor's name.
  void LiftVariables(mlir::ModuleOp module);

  // Adds a function that fills the plan's tables, whose handles `handles` returns.
  mlir::func::FuncOp RestoreTables(llvm::StringRef name, mlir::func::FuncOp handles);

 private:
  Tensor Read(const SavedTensor& saved);
  Tensor ReadVariable(const std::optional<SavedTensor>& saved, mlir::TensorType type);

  const MetaGraph& model_;
  RestorePlan plan_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_SAVED_MODEL_SAVED_STATE_H_
