// Reads a `tf` op's attributes as the plain values that lowerings and host kernels take.

#ifndef WEIR_COMPILER_DIALECT_TF_NODE_ATTRIBUTES_H_
#define WEIR_COMPILER_DIALECT_TF_NODE_ATTRIBUTES_H_

#include "compiler/ops/op_def.h"
#include "mlir/IR/Operation.h"
#include "runtime/core/attributes.h"

namespace weir::tf {

// Every attribute that `definition` declares, and no other: as `op` has it, or else as the types
// of its operands and results imply, or else by default. A function is given as its name.
//
// Throws Failure if one has the wrong kind, or if the operands and results cannot fit the
// signature.
Attributes AttributesOf(mlir::Operation* op, const ops::OpDef& definition);

// Also checks each attribute's constraint, and the dtype of each operand and result.
Status CheckAgainstDefinition(mlir::Operation* op, const ops::OpDef& definition);

}  // namespace weir::tf

#endif  // WEIR_COMPILER_DIALECT_TF_NODE_ATTRIBUTES_H_
