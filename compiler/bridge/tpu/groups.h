// Makes and reshapes the ops of the `tf_device` dialect that hold others.

#ifndef WEIR_COMPILER_BRIDGE_TPU_GROUPS_H_
#define WEIR_COMPILER_BRIDGE_TPU_GROUPS_H_

#include <cstdint>

#include "compiler/dialect/tf_device/ops.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Builders.h"

namespace weir::tpu {

using Values = llvm::SmallVector<mlir::Value>;

// Gives an empty region one block, into which `ops` move, and which returns `results`.
void Fill(mlir::Region& region, llvm::ArrayRef<mlir::Operation*> ops, mlir::ValueRange results);

// Moves `ops` into a new launch that returns `results`. Their users are left to the caller.
tf_device::LaunchOp Launch(mlir::OpBuilder& builder, mlir::Location location,
                           llvm::StringRef device, llvm::ArrayRef<mlir::Operation*> ops,
                           mlir::ValueRange results);

// Puts a launch around `op`, in its place. The op's users get the launch's results.
tf_device::LaunchOp Launch(mlir::Operation* op, llvm::StringRef device);

// Moves each of `ops` into a region of its own in a new `parallel_execute`, which returns all their
// results. Their users get those.
tf_device::ParallelExecuteOp ExecuteInParallel(mlir::OpBuilder& builder, mlir::Location location,
                                               llvm::ArrayRef<mlir::Operation*> ops);

// The op that is all a region does, if the region returns exactly its results. Else null.
mlir::Operation* WrappedOp(mlir::Region& region);

// The results of `ops`, in order, that some other op uses.
Values EscapingResults(llvm::ArrayRef<mlir::Operation*> ops);

// Makes the users outside `group` of the values that it defines and returns use its results.
void RouteThroughResults(mlir::Operation* group);

// The reverse. Until the users are routed again, the IR is not valid.
void BypassResults(mlir::Operation* group);

// Replaces a group, whose results have no users, with one that has a result for each value that its
// regions now return, and routes their users through those.
mlir::Operation* RefreshResults(mlir::Operation* group);

// Where the values that `region` returns are among the results of its `parallel_execute`.
mlir::ValueRange ResultsOfRegion(mlir::Region& region);

// A `replicate` whose body has its arguments, but no ops and no terminator. `replicated` holds
// `replicas` values for each argument. The body is to return values of `types`.
tf_device::ReplicateOp Replicate(mlir::OpBuilder& builder, mlir::Location location,
                                 int64_t replicas, mlir::ValueRange replicated,
                                 mlir::ValueRange packed, mlir::TypeRange types);

// The operand that an argument of a `replicate` is on one replica.
mlir::Value OperandOnReplica(mlir::BlockArgument argument, int64_t replica);

// `value` if it is an argument of `replicate`, else null.
mlir::BlockArgument AsArgumentOf(tf_device::ReplicateOp replicate, mlir::Value value);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_GROUPS_H_
