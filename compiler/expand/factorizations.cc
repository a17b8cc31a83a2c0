#include "compiler/expand/factorizations.h"

#include <cstdint>
#include <utility>

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/ranking.h"
#include "compiler/builder/hlo.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;

constexpr int64_t kRows = -2;
constexpr int64_t kColumns = -1;

Array IndexAlong(Array x, int64_t axis) {
  return x.builder().Iota(DType::kInt32, x.shape(), x.rank() + axis);
}

// One row or column, still as a matrix.
Array Line(Array x, int64_t axis, Array index) {
  return hlo::DynamicSliceInDim(x, x.rank() + axis, index, 1);
}

Array WithLine(Array x, int64_t axis, Array index, Array line) {
  return hlo::DynamicUpdateInDim(x, line, x.rank() + axis, index);
}

Array SumOfRows(Array x) { return hlo::ExpandDims(hlo::ReduceSum(x, {x.rank() + kRows}), kRows); }

// One row of `length` for each matrix of `like`.
Array RowPerMatrix(Array like, DType dtype, const hlo::Dim& length, int value) {
  return like.builder().Full(dtype, Join(like.shape().First(kRows), {1, length}), value);
}

// The vector of reflection `step`, whose leading 1 is not stored.
Array ReflectionVector(Array column, Array step) {
  const Array row = IndexAlong(column, kRows);
  return hlo::Select(row > step, column, hlo::Convert(row == step, column.dtype()));
}

// (1 - scale v v*) x
Array Reflect(Array x, Array vector, Array scale) {
  return x - scale * vector * hlo::MatMul(Adjoint(vector), x);
}

Array IdentityLike(Array x) {
  return hlo::Convert(IndexAlong(x, kRows) == IndexAlong(x, kColumns), x.dtype());
}

Array InDouble(Array x) {
  return hlo::Convert(x, IsComplex(x.dtype()) ? DType::kComplex128 : DType::kFloat64);
}

Array SquaredNorms(Array x) { return SumOfRows(hlo::Real(hlo::Conj(x) * x)); }

// The number of size 1 that points as `x` does, or 1.
Array Phase(Array x) { return hlo::Select(x == 0, 1, hlo::Sign(x)); }

// Rotates columns p and q of state[0] so that their first `rows` entries become orthogonal, and
// sets state[1] if any had to move.
Arrays RotateColumns(const Arrays& state, const hlo::Dim& rows, Array p, Array q) {
  const Array x = Line(state[0], kColumns, p);
  const Array y = Line(state[0], kColumns, q);
  const Array top_x = hlo::SliceInDim(x, kRows, 0, rows);
  const Array top_y = hlo::SliceInDim(y, kRows, 0, rows);
  const Array overlap = SumOfRows(hlo::Conj(top_x) * top_y);
  const Array norm_x = SquaredNorms(top_x);
  const Array norm_y = SquaredNorms(top_y);
  const Array moves = hlo::Abs(overlap) >
                      hlo::Sqrt(norm_x) * hlo::Sqrt(norm_y) * (4 * hlo::Epsilon(DType::kFloat64));

  const Array cotangent = (norm_y - norm_x) / (2 * hlo::Abs(overlap));
  const Array tangent = hlo::Select(
      moves, Phase(cotangent) / (hlo::Abs(cotangent) + hlo::Sqrt(1 + cotangent * cotangent)), 0);
  const Array cosine = hlo::Convert(hlo::Rsqrt(1 + tangent * tangent), x.dtype());
  const Array sine = cosine * hlo::Convert(tangent, x.dtype()) * Phase(overlap);
  const Array rotated = WithLine(state[0], kColumns, p, cosine * x - hlo::Conj(sine) * y);
  return {WithLine(rotated, kColumns, q, sine * x + cosine * y),
          state[1] | hlo::ReduceAny(moves, hlo::AxisRange(0, moves.rank()))};
}

// The one-sided Jacobi method. Gives a v and the unitary v, where a v has orthogonal columns, in
// descending order of their norms.
std::pair<Array, Array> Orthogonalize(Array a) {
  constexpr int kMaxSweeps = 40;
  hlo::Builder& builder = a.builder();
  const hlo::Dim rows = a.dim(kRows);
  const hlo::Dim columns = a.dim(kColumns);
  const auto sweep = [&](const Arrays& state) -> Arrays {
    const Arrays swept = hlo::For(columns, {state[0], builder.Scalar(DType::kBool, 0)},
                                  [&](Array q, const Arrays& outer) {
                                    return hlo::For(q, outer, [&](Array p, const Arrays& inner) {
                                      return RotateColumns(inner, rows, p, q);
                                    });
                                  });
    return {swept[0], swept[1], state[2] + 1};
  };
  const Array identity = IdentityLike(builder.Zeros(a.dtype(), a.shape().With(kRows, columns)));
  const Array both =
      hlo::While(
          {hlo::Concatenate({a, identity}, kRows), builder.Scalar(DType::kBool, 1),
           builder.Scalar(DType::kInt32, 0)},
          [](const Arrays& state) { return state[1] & (state[2] < kMaxSweeps); }, sweep)
          .front();

  const Array norms = hlo::Squeeze(SquaredNorms(hlo::SliceInDim(both, kRows, 0, rows)), kRows);
  const Array sorted =
      hlo::Take(both, hlo::TopK(norms, columns).indices, a.rank() + kColumns, a.rank() + kRows);
  return {hlo::SliceInDim(sorted, kRows, 0, rows),
          hlo::SliceInDim(sorted, kRows, rows, rows + columns)};
}

}  // namespace

Array Adjoint(Array x) { return hlo::Conj(Transposed(x)); }

Array Transposed(Array x) { return hlo::SwapAxes(x, kRows, kColumns); }

Array LowerFactor(Array a) {
  const auto add_column = [&](Array column, const Arrays& state) -> Arrays {
    const Array factor = state[0];
    const Array known = hlo::MatMul(factor, Adjoint(Line(factor, kRows, column)));
    const Array rest = Line(a, kColumns, column) - known;
    const Array pivot = hlo::Real(Line(rest, kRows, column));
    const Array root = hlo::Convert(hlo::Sqrt(pivot), a.dtype());
    const Array row = IndexAlong(rest, kRows);
    const Array entries =
        hlo::Select(row > column, rest / root, hlo::Select(row == column, root, 0));
    return {WithLine(factor, kColumns, column, entries), state[1] & (pivot > 0)};
  };
  const Array definite = RowPerMatrix(a, DType::kBool, 1, 1);
  const Arrays done = hlo::For(a.dim(kRows), {hlo::ZerosLike(a), definite}, add_column);

  Array nan = a.builder().Scalar(ComponentType(a.dtype()), hlo::kNan);
  nan = IsComplex(a.dtype()) ? hlo::Complex(nan, nan) : nan;
  return hlo::Select(done[1] | (IndexAlong(a, kRows) < IndexAlong(a, kColumns)), done[0], nan);
}

Array Substitute(Array a, Array b, bool lower, bool unit_diagonal) {
  const auto solve_row = [&](Array step, const Arrays& state) -> Arrays {
    const Array row = lower ? step : (a.dim(kRows) - 1) - step;
    const Array coefficients = Line(a, kRows, row);
    const Array column = IndexAlong(coefficients, kColumns);
    const Array of_solved = hlo::Select(lower ? column < row : column > row, coefficients, 0);
    const Array rest = Line(b, kRows, row) - hlo::MatMul(of_solved, state[0]);
    const Array x = unit_diagonal ? rest : rest / Line(coefficients, kColumns, row);
    return {WithLine(state[0], kRows, row, x)};
  };
  return hlo::For(a.dim(kRows), {hlo::ZerosLike(b)}, solve_row).front();
}

LuFactors FactorLu(Array a) {
  const hlo::Dim steps = Min(a.dim(kRows), a.dim(kColumns));
  const auto eliminate = [&](Array step, const Arrays& state) -> Arrays {
    const Array row = IndexAlong(a, kRows);
    const Array column = IndexAlong(a, kColumns);
    const Array candidates = Line(state[0], kColumns, step);
    const Array size = hlo::Abs(hlo::Real(candidates)) + hlo::Abs(hlo::Imag(candidates));
    const Array best = hlo::ArgMax(hlo::Select(IndexAlong(size, kRows) >= step, size, -1),
                                   a.rank() + kRows, DType::kInt32);
    const Array chosen = hlo::Maximum(hlo::ExpandDims(best, kRows), step);
    const Array top = SumOfRows(hlo::Select(row == chosen, state[0], 0));
    const Array swapped = hlo::Select(
        row == step, top, hlo::Select(row == chosen, Line(state[0], kRows, step), state[0]));

    const Array pivot = Line(top, kColumns, step);
    const Array multiples = Line(swapped, kColumns, step) / hlo::Select(pivot == 0, 1, pivot);
    const Array below = hlo::Select(column == step, multiples, swapped - multiples * top);
    return {hlo::Select((row > step) & (column >= step), below, swapped),
            WithLine(state[1], kColumns, step, chosen),
            hlo::Select((pivot == 0) & (state[2] < 0), step, state[2])};
  };
  const Arrays done = hlo::For(
      steps, {a, RowPerMatrix(a, DType::kInt32, steps, 0), RowPerMatrix(a, DType::kInt32, 1, -1)},
      eliminate);
  return {done[0], hlo::Squeeze(done[1], kRows), hlo::Reshape(done[2], a.shape().First(kRows))};
}

Reflections FactorQr(Array a) {
  const hlo::Dim steps = Min(a.dim(kRows), a.dim(kColumns));
  const auto reflect = [&](Array step, const Arrays& state) -> Arrays {
    const Array x = Line(state[0], kColumns, step);
    const Array row = IndexAlong(x, kRows);
    const Array head = Line(x, kRows, step);
    const Array sizes = hlo::Convert(hlo::Abs(x), DType::kFloat64);
    const Array tail = SumOfRows(hlo::Select(row > step, sizes * sizes, 0));
    const Array norm = hlo::Sqrt(SumOfRows(hlo::Select(row >= step, sizes * sizes, 0)));
    const Array is_done = (tail == 0) & (hlo::Imag(head) == 0);
    const Array image = hlo::Convert(hlo::Select(hlo::Real(head) >= 0, -norm, norm), a.dtype());

    const Array scale = hlo::Select(is_done, 0, (image - head) / image);
    const Array stored =
        hlo::Select(row > step, x / (head - image), hlo::Select(row == step, image, x));
    const Array column = hlo::Select(is_done, x, stored);
    const Array reflected = Reflect(state[0], ReflectionVector(column, step), hlo::Conj(scale));
    const Array next = hlo::Select(IndexAlong(a, kColumns) > step, reflected, state[0]);
    return {WithLine(next, kColumns, step, column), WithLine(state[1], kColumns, step, scale)};
  };
  const Arrays done = hlo::For(steps, {a, RowPerMatrix(a, a.dtype(), steps, 0)}, reflect);
  return {done[0], hlo::Squeeze(done[1], kRows)};
}

Array MultiplyOut(const Reflections& reflections) {
  const Array vectors = reflections.vectors;
  const Array scales = hlo::ExpandDims(reflections.scales, kRows);
  const auto apply = [&](Array count, const Arrays& state) -> Arrays {
    const Array step = (scales.dim(kColumns) - 1) - count;
    return {Reflect(state[0], ReflectionVector(Line(vectors, kColumns, step), step),
                    Line(scales, kColumns, step))};
  };
  return hlo::For(scales.dim(kColumns), {IdentityLike(vectors)}, apply).front();
}

SingularValues FactorSvd(Array a, bool full) {
  if (a.dim(kRows) < a.dim(kColumns)) {
    const SingularValues mirrored = FactorSvd(Adjoint(a), full);
    return {mirrored.right, mirrored.values, mirrored.left};
  }
  const auto [scaled, right] = Orthogonalize(InDouble(a));

  // Reflections normalise the columns, and make up those that are zero or missing. R is diagonal.
  const hlo::Dim missing = full ? a.dim(kRows) - a.dim(kColumns) : 0;
  const Reflections qr = FactorQr(hlo::PadInDim(scaled, 0, kColumns, 0, missing));
  const Array left = MultiplyOut(qr) * Phase(SumOfRows(qr.vectors * IdentityLike(qr.vectors)));
  const Array values = hlo::Squeeze(hlo::Sqrt(SquaredNorms(scaled)), kRows);
  return {hlo::Convert(left, a.dtype()), hlo::Convert(values, ComponentType(a.dtype())),
          hlo::Convert(right, a.dtype())};
}

// Shifted to be positive definite, the matrix has its eigenvectors for singular vectors.
Eigenvalues FactorHermitian(Array a) {
  const Array given = InDouble(a);
  const Array whole =
      hlo::Select(IndexAlong(a, kRows) >= IndexAlong(a, kColumns), given, Adjoint(given));
  const Array norm = hlo::Sqrt(SumOfRows(Transposed(SquaredNorms(whole))));
  const Array shifted = whole + IdentityLike(whole) * hlo::Convert(2 * norm, whole.dtype());
  const Array vectors = hlo::Reverse(Orthogonalize(shifted).second, {a.rank() + kColumns});
  const Array values = hlo::Real(SumOfRows(hlo::Conj(vectors) * hlo::MatMul(whole, vectors)));
  return {hlo::Convert(vectors, a.dtype()),
          hlo::Convert(hlo::Squeeze(values, kRows), ComponentType(a.dtype()))};
}

}  // namespace weir::expand
