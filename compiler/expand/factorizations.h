// Factors the matrices in the last two axes of a floating or complex array, in loops that finish
// one row or column a step. The matrices must not be empty.

#ifndef WEIR_COMPILER_EXPAND_FACTORIZATIONS_H_
#define WEIR_COMPILER_EXPAND_FACTORIZATIONS_H_

#include "compiler/builder/array.h"

namespace weir::expand {

hlo::Array Transposed(hlo::Array x);
hlo::Array Adjoint(hlo::Array x);

// Cholesky's factor. If `a` is not positive definite, the lower triangle is NaN.
hlo::Array LowerFactor(hlo::Array a);

// The x for which a x = b, reading one triangle of `a`.
hlo::Array Substitute(hlo::Array a, hlo::Array b, bool lower, bool unit_diagonal);

// Gaussian elimination with partial pivoting, packed as by LAPACK's getrf.
struct LuFactors {
  hlo::Array factors;
  hlo::Array pivots;               // The row that each step swapped its own with.
  hlo::Array first_singular_step;  // -1 if every step found a pivot that is not zero.
};
LuFactors FactorLu(hlo::Array a);

// Householder's reflections, packed below R as by LAPACK's geqrf.
struct Reflections {
  hlo::Array vectors;
  hlo::Array scales;
};
Reflections FactorQr(hlo::Array a);

// The first columns of the reflections' product, Q: as many as `vectors` has.
hlo::Array MultiplyOut(const Reflections& reflections);

// a = left * diag(values) * adjoint(right), with the values in descending order. `left` and
// `right` are square if `full`, and else have as many columns as there are values.
struct SingularValues {
  hlo::Array left;
  hlo::Array values;
  hlo::Array right;
};
SingularValues FactorSvd(hlo::Array a, bool full);

// Of a Hermitian matrix, given by its lower triangle. The values are in ascending order.
struct Eigenvalues {
  hlo::Array vectors;
  hlo::Array values;
};
Eigenvalues FactorHermitian(hlo::Array a);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_FACTORIZATIONS_H_
