// Walks the nodes of a tf function, and of those that it calls, through their lowerings.

#ifndef WEIR_COMPILER_BRIDGE_FUNCTION_LOWERING_H_
#define WEIR_COMPILER_BRIDGE_FUNCTION_LOWERING_H_

#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::bridge {

// Emits the function's work on `arguments`, and gives its results. A Failure names the innermost
// node at fault, and is kUnimplemented if that node is in a loop or a branch that may never run.
std::vector<ops::Lowered> LowerFunction(hlo::Emitter& emitter, const ops::OpTable& table,
                                        mlir::func::FuncOp function,
                                        const std::vector<ops::Lowered>& arguments);

}  // namespace weir::bridge

#endif  // WEIR_COMPILER_BRIDGE_FUNCTION_LOWERING_H_
