// tf-tpu-resource-read-for-write: passes a cluster the variables that it only writes, since an
// execute op can update in place only what it is given.
//
//   %y = "tf_device.cluster_func"()             %old = "tf.ReadVariableOp"(%v)
//   "tf.AssignVariableOp"(%v, %y)         =>    %y = "tf_device.cluster_func"(%old)
//                                               "tf.AssignVariableOp"(%v, %y)

#include "compiler/bridge/tpu/cluster_calls.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/function_factory.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "mlir/IR/Dominance.h"

namespace weir::tpu {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using tf_device::ClusterFuncOp;

// A read of each variable that gets exactly one of the results, and that the cluster does not read.
llvm::SmallVector<Value> ReadUnreadVariables(ClusterFuncOp call) {
  llvm::DenseMap<Value, int> accesses;
  for (const Value operand : call.getOperands()) {
    if (Operation* read = tf::DefinedBy(operand, "ReadVariableOp")) ++accesses[read->getOperand(0)];
  }
  for (Operation* user : call->getUsers()) {
    if (tf::OpType(user) == "AssignVariableOp") ++accesses[user->getOperand(0)];
  }

  const mlir::DominanceInfo dominance;
  llvm::SmallVector<Value> reads;
  for (const Value result : call.getResults()) {
    Operation* assignment = OnlyAssignment(result);
    if (assignment == nullptr) continue;
    const Value handle = assignment->getOperand(0);
    if (accesses[handle] == 1 && dominance.properlyDominates(handle, call)) {
      reads.push_back(TfBuilder(call).Op("ReadVariableOp", result.getType(), handle));
    }
  }
  return reads;
}

mlir::LogicalResult Run(mlir::ModuleOp module) {
  FunctionFactory functions(module);
  llvm::DenseMap<mlir::Attribute, int> callers;
  module.walk([&](ClusterFuncOp call) { ++callers[call.getFuncAttr()]; });

  return ForEachClusterCall(module, [&](ClusterFuncOp call, FuncOp function) {
    const llvm::SmallVector<Value> reads = ReadUnreadVariables(call);
    if (!reads.empty() && --callers[call.getFuncAttr()] > 0) {
      function = function.clone();
      functions.Add(function, call.getFunc());
      call.setFunc(function.getName());
    }
    call.getArgsMutable().append(reads);
    return function.insertArguments(
        llvm::SmallVector<unsigned>(reads.size(), function.getNumArguments()),
        mlir::ValueRange(reads).getTypes(), /*argAttrs=*/{},
        llvm::SmallVector<mlir::Location>(reads.size(), call.getLoc()));
  });
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateReadWrittenVariablesPass() {
  return MakeModulePass(
      {"tf-tpu-resource-read-for-write", "Pass clusters the variables that they only write"}, Run);
}

}  // namespace weir::tpu
