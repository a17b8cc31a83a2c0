// Cholesky factors and triangular systems, as loops of one matrix-vector product a step.

#include "compiler/algorithms/precision.h"
#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;

constexpr int64_t kRows = -2;
constexpr int64_t kColumns = -1;

Array Transposed(Array x) { return hlo::SwapAxes(x, kRows, kColumns); }

Array IndexAlong(Array x, int64_t axis) {
  return x.builder().Iota(DType::kInt32, x.shape(), x.rank() + axis);
}

Array Line(Array x, int64_t axis, Array index) {
  return hlo::DynamicSliceInDim(x, x.rank() + axis, index, 1);
}

// If `a` is not positive definite, the lower triangle becomes NaN.
Array LowerFactor(Array a) {
  const auto add_column = [&](Array column, const Arrays& state) -> Arrays {
    const Array factor = state[0];
    const Array known = hlo::MatMul(factor, hlo::Conj(Transposed(Line(factor, kRows, column))));
    const Array rest = Line(a, kColumns, column) - known;
    const Array pivot = hlo::Real(Line(rest, kRows, column));
    const Array root = hlo::Convert(hlo::Sqrt(pivot), a.dtype());
    const Array row = IndexAlong(rest, kRows);
    const Array entries =
        hlo::Select(row > column, rest / root, hlo::Select(row == column, root, 0));
    return {hlo::DynamicUpdateInDim(factor, entries, a.rank() + kColumns, column),
            state[1] & (pivot > 0)};
  };
  const Array definite = a.builder().Full(DType::kBool, Join(a.shape().First(kRows), {1, 1}), 1);
  const Arrays done = hlo::For(a.dim(kRows), {hlo::ZerosLike(a), definite}, add_column);

  Array nan = a.builder().Scalar(ComponentType(a.dtype()), hlo::kNan);
  nan = IsComplex(a.dtype()) ? hlo::Complex(nan, nan) : nan;
  return hlo::Select(done[1] | (IndexAlong(a, kRows) < IndexAlong(a, kColumns)), done[0], nan);
}

// The x for which a x = b.
Array Substitute(Array a, Array b, bool lower, bool unit_diagonal) {
  const auto solve_row = [&](Array step, const Arrays& state) -> Arrays {
    const Array row = lower ? step : (a.dim(kRows) - 1) - step;
    const Array coefficients = Line(a, kRows, row);
    const Array column = IndexAlong(coefficients, kColumns);
    const Array of_solved = hlo::Select(lower ? column < row : column > row, coefficients, 0);
    const Array rest = Line(b, kRows, row) - hlo::MatMul(of_solved, state[0]);
    const Array x = unit_diagonal ? rest : rest / Line(coefficients, kColumns, row);
    return {hlo::DynamicUpdateInDim(state[0], x, b.rank() + kRows, row)};
  };
  return hlo::For(a.dim(kRows), {hlo::ZerosLike(b)}, solve_row).front();
}

}  // namespace

// The transpose of an upper factor is the lower factor of the transpose.
Arrays decompose::Cholesky(Original& op) {
  const Array a = hlo::Widen(op.input());
  if (a.dim(kRows) == 0) {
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
  if (a.dim(kRows) == 0) {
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
