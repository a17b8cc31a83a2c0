// Brings the contents of a model's checkpoint into its module.

#ifndef WEIR_COMPILER_FORMATS_SAVED_MODEL_SAVED_STATE_H_
#define WEIR_COMPILER_FORMATS_SAVED_MODEL_SAVED_STATE_H_

#include <optional>
#include <string>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/saved_model/meta_graph.h"
#include "compiler/formats/saved_model/restore_plan.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::formats {

// The value of the variable that has this VariableName and type, if it is to be lifted.
using VariableValues =
    llvm::function_ref<std::optional<Tensor>(const std::string& name, DType, const PartialShape&)>;

// Makes a global tensor of each variable that the module uses and that has a value. In public
// functions, bound inputs replace its VarHandleOps; those elsewhere are given the global tensor's
// name.
void LiftVariables(mlir::ModuleOp module, VariableValues value_of);

// The checkpoint is opened only if something in it is needed. Errors are thrown as a Failure.
class SavedState {
 public:
  // `checkpoint`, unless it is empty, takes the place of the model's own.
  explicit SavedState(const MetaGraph& model, const std::string& checkpoint = "");

  CheckpointLayout Layout() const;

  const RestorePlan& plan() const { return plan_; }

  // Nothing if the checkpoint does not restore the variable of this VariableName.
  std::optional<Tensor> ReadVariable(const std::string& name, DType dtype,
                                     const PartialShape& shape);
  Tensor Read(const SavedTensor& saved);

  // Adds a function that fills the plan's tables, whose handles `handles` returns.
  mlir::func::FuncOp RestoreTables(llvm::StringRef name, mlir::func::FuncOp handles);

 private:
  void PlanVariablesByName();

  const MetaGraph& model_;
  // Empty for the model's own.
  std::string prefix_;
  RestorePlan plan_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_SAVED_MODEL_SAVED_STATE_H_
