// cholesky and triangular_solve, in each of their orientations.

#include "compiler/algorithms/precision.h"
#include "compiler/expand/decompositions.h"
#include "compiler/expand/factorizations.h"

namespace weir::expand {

using hlo::Array;
using hlo::Arrays;

// The transpose of an upper factor is the lower factor of the transpose.
Arrays decompose::Cholesky(Original& op) {
  const Array a = hlo::Widen(op.input());
  if (a.dim(-1) == 0) {
    return {op.input()};
  }
  const Array factor = op.Flag("lower") ? LowerFactor(a) : Transposed(LowerFactor(Transposed(a)));
  return {hlo::Convert(factor, op.dtype())};
}

// x a = b is the same as a' x' = b'.
Arrays decompose::TriangularSolve(Original& op) {
  stablehlo::TriangularSolveOp solve(op);
  Array a = hlo::Widen(op.input(0));
  const Array b = hlo::Widen(op.input(1));
  if (a.dim(-1) == 0) {
    return {op.input(1)};
  }
  if (solve.transpose_a() == stablehlo::TransposeKind::ADJOINT) {
    a = hlo::Conj(a);
  }
  const bool left = solve.left_side();
  const bool transposed = (solve.transpose_a() != stablehlo::TransposeKind::NO_TRANSPOSE) == left;
  const Array x = Substitute(transposed ? Transposed(a) : a, left ? b : Transposed(b),
                             solve.lower() != transposed, solve.unit_diagonal());
  return {hlo::Convert(left ? x : Transposed(x), op.dtype())};
}

}  // namespace weir::expand
