// The elementwise ops on complex numbers, in terms of their real and imaginary parts.

#ifndef WEIR_COMPILER_EXPAND_COMPLEX_FUNCTIONS_H_
#define WEIR_COMPILER_EXPAND_COMPLEX_FUNCTIONS_H_

#include "compiler/builder/array.h"
#include "compiler/dialect/stablehlo/attributes.h"
#include "compiler/dialect/stablehlo/op_kind.h"

namespace weir::expand {

// Two real arrays of one type.
struct Pair {
  hlo::Array real;
  hlo::Array imag;
};

// The op `kind` of `a`, and of `b` if it takes two operands. For abs, only `real` is the result.
// Throws Failure for an op that is not defined on complex numbers.
Pair ComplexFunction(stablehlo::OpKind kind, Pair a, Pair b);

// Complex numbers are ordered by their real parts, then by their imaginary parts.
hlo::Array CompareComplex(stablehlo::ComparisonDirection direction, Pair a, Pair b);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_COMPLEX_FUNCTIONS_H_
