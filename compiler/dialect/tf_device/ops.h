// The `tf_device` dialect: groups of `tf` ops, and where and how many times they
// run. ops.td describes each op.

#ifndef WEIR_COMPILER_DIALECT_TF_DEVICE_OPS_H_
#define WEIR_COMPILER_DIALECT_TF_DEVICE_OPS_H_

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

// The generated declarations, each of which needs those before it.
#include "compiler/dialect/tf_device/dialect.h.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/tf_device/ops.h.inc"

#endif  // WEIR_COMPILER_DIALECT_TF_DEVICE_OPS_H_
