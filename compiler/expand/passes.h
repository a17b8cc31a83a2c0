// The steps of expansion as passes, for weir-opt.

#ifndef WEIR_COMPILER_EXPAND_PASSES_H_
#define WEIR_COMPILER_EXPAND_PASSES_H_

namespace weir::expand {

// --stablehlo-expand, and a --stablehlo-... for each of its steps. They rewrite public functions.
void RegisterPasses();

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_PASSES_H_
