// Writes every collective as exchanges, which only move bytes, and ordinary ops. So the engines do
// all the arithmetic, in an order that is the same on every device and in every run.
//
//   %1 = all_reduce %0 (add)    =>    %both = custom_call @weir.exchange(%0)
//                                     %1 = add %both[0], %both[1]

#ifndef WEIR_COMPILER_BRIDGE_SPMD_EXCHANGES_H_
#define WEIR_COMPILER_BRIDGE_SPMD_EXCHANGES_H_

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "runtime/collectives/grid.h"
#include "runtime/collectives/team.h"

namespace weir::spmd {

// `function` has static shapes. Throws a Failure if a collective does not fit `grid`.
void LowerCollectives(mlir::func::FuncOp function, collectives::Grid grid);

bool IsExchange(mlir::Operation* op);

// `op` is one that LowerCollectives made.
collectives::Exchange ExchangeOf(mlir::Operation* op);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_EXCHANGES_H_
