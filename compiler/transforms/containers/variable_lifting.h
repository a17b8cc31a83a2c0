// Turns reads and assignments of variables into the flow of plain values.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTAINERS_VARIABLE_LIFTING_H_
#define WEIR_COMPILER_TRANSFORMS_CONTAINERS_VARIABLE_LIFTING_H_

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace weir {

using HandleFilter = llvm::function_ref<bool(mlir::Value handle)>;

bool IsRead(mlir::Operation* op);        // tf.ReadVariableOp
bool IsAssignment(mlir::Operation* op);  // tf.AssignVariableOp

// What is left of a variable's uses in a block.
struct Accesses {
  llvm::SmallVector<mlir::Operation*> first_reads;  // Of the value from before the block.
  mlir::Operation* last_assignment = nullptr;
};

// Replaces each read that follows an assignment with the value assigned, and erases each assignment
// but the last. Nothing else in the block may use the handles that are `wanted`.
llvm::MapVector<mlir::Value, Accesses> ForwardAssignments(mlir::Block& block, HandleFilter wanted);

// Moves reads in front of, and assignments behind, each IfRegion, CaseRegion, WhileRegion, cluster
// and launch at or within `scope`. A variable stays in such an op if anything else there uses it,
// or if a loop's condition assigns it.
void LiftVariables(mlir::Operation* scope, HandleFilter wanted);

// Whether that could take a read, or an assignment, from where `access` is to an enclosing block.
bool CanLift(mlir::Operation* access, bool assigns, mlir::Block* destination);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTAINERS_VARIABLE_LIFTING_H_
