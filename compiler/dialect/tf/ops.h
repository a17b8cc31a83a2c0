// The `tf` ops that have classes: Const, the calls, and control flow in both its
// functional and its region form. ops.td describes each. For all other ops, see
// node.h.

#ifndef WEIR_COMPILER_DIALECT_TF_OPS_H_
#define WEIR_COMPILER_DIALECT_TF_OPS_H_

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "compiler/dialect/tf/ops.h.inc"

#endif  // WEIR_COMPILER_DIALECT_TF_OPS_H_
