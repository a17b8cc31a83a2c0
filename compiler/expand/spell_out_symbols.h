// Turns Weir's symbolic shapes into the dynamic shapes of plain StableHLO, as JAX writes them.
//
//   %0 = custom_call @weir.dims() {s0 * 2}    =>    %n = get_dimension_size %arg0, dim = 0
//                                                   %0 = reshape (multiply %n, 2)

#ifndef WEIR_COMPILER_EXPAND_SPELL_OUT_SYMBOLS_H_
#define WEIR_COMPILER_EXPAND_SPELL_OUT_SYMBOLS_H_

#include <span>

#include "compiler/builder/guard.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::expand {

// What the function assumes of its arguments' sizes, `guards` included, becomes calls of
// @shape_assertion. A function of static shapes is left as it is. Throws Failure.
void SpellOutSymbols(mlir::func::FuncOp function, std::span<const hlo::Guard> guards);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_SPELL_OUT_SYMBOLS_H_
