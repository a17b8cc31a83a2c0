// Rewrites any StableHLO into the subset that the code generator takes (docs/stablehlo.md).

#ifndef WEIR_COMPILER_EXPAND_EXPAND_H_
#define WEIR_COMPILER_EXPAND_EXPAND_H_

#include <span>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::expand {

// A complex argument or result becomes a real one with a trailing dimension of 2, which has the
// same bytes. These array<i64> attributes of the function list their positions.
inline constexpr char kComplexArguments[] = "weir.complex_args";
inline constexpr char kComplexResults[] = "weir.complex_results";

// Rewrites `function`, a verified func.func, in place. The functions that it calls are inlined and
// left as they are. A function that is in the subset already costs one walk. Fails, naming the op
// and its node, for what has no equivalent in the subset; `function` is then unspecified.
Status ExpandForCodegen(mlir::Operation* function);

// Readies a program from another producer, such as JAX, for either engine: gives the arguments of
// `function` the shapes of `arguments`, and replaces quantized types and that producer's custom
// calls by plain StableHLO. A program that needs none of this is left as it is.
Status PrepareForeignProgram(mlir::Operation* function, std::span<const Tensor> arguments);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_EXPAND_H_
