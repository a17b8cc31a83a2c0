// Cholesky factors and triangular systems, in complex double.

#include <cmath>
#include <complex>
#include <limits>
#include <utility>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

// One matrix of a tensor of complex doubles, perhaps transposed.
class Matrix {
 public:
  Matrix(Tensor& tensor, int64_t index, bool transposed)
      : rows_(tensor.dim(tensor.rank() - 2)),
        columns_(tensor.shape().back()),
        row_stride_(columns_),
        data_(tensor.mutable_values<Complex>().data() + index * rows_ * columns_) {
    if (transposed) {
      std::swap(rows_, columns_);
      std::swap(row_stride_, column_stride_);
    }
  }

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  Complex& operator()(int64_t row, int64_t column) const {
    return data_[row * row_stride_ + column * column_stride_];
  }

 private:
  int64_t rows_;
  int64_t columns_;
  int64_t row_stride_;
  int64_t column_stride_ = 1;
  Complex* data_;
};

Tensor WideCopy(const Tensor& tensor) { return Writable(Convert(tensor, DType::kComplex128)); }

int64_t MatrixCount(const Tensor& tensor) {
  return tensor.size() == 0 ? 0 : ElementCount(Axes(tensor.shape()).first(tensor.rank() - 2));
}

// Dividing by a real number as if it were complex would turn infinities into NaNs.
Complex Divide(Complex a, Complex b) { return b.imag() == 0 ? a / b.real() : a / b; }

// Replaces `a` by its lower factor. If it is not positive definite, the lower triangle becomes NaN.
void Factor(const Matrix& a) {
  bool is_definite = true;
  for (int64_t column = 0; column < a.rows(); ++column) {
    for (int64_t row = column; row < a.rows(); ++row) {
      Complex rest = a(row, column);
      for (int64_t k = 0; k < column; ++k) {
        rest -= a(row, k) * std::conj(a(column, k));
      }
      is_definite &= row > column || rest.real() > 0;
      a(column, row) = 0;
      a(row, column) = row == column ? std::sqrt(rest.real()) : Divide(rest, a(column, column));
    }
  }
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  for (int64_t row = 0; row < a.rows() && !is_definite; ++row) {
    for (int64_t column = 0; column <= row; ++column) {
      a(row, column) = {kNan, kNan};
    }
  }
}

// Replaces `b` by the x for which a x = b.
void Substitute(const Matrix& a, const Matrix& b, bool lower, bool unit_diagonal) {
  const auto nth = [&](int64_t step) { return lower ? step : a.rows() - 1 - step; };
  for (int64_t step = 0; step < a.rows(); ++step) {
    const int64_t row = nth(step);
    for (int64_t column = 0; column < b.columns(); ++column) {
      Complex rest = b(row, column);
      for (int64_t solved = 0; solved < step; ++solved) {
        rest -= a(row, nth(solved)) * b(nth(solved), column);
      }
      b(row, column) = unit_diagonal ? rest : Divide(rest, a(row, row));
    }
  }
}

}  // namespace

// The transpose of an upper factor is the lower factor of the transpose.
Tensors kernels::Cholesky(Call& call) {
  Tensor a = WideCopy(call.operands[0]);
  for (int64_t i = 0; i < MatrixCount(a); ++i) {
    call.scope.context().ThrowIfStopped();
    Factor(Matrix(a, i, !call.Flag("lower")));
  }
  return {Convert(a, call.dtype())};
}

// x a = b is the same as a' x' = b'.
Tensors kernels::TriangularSolve(Call& call) {
  auto op = call.as<stablehlo::TriangularSolveOp>();
  Tensor a = WideCopy(call.operands[0]);
  Tensor b = WideCopy(call.operands[1]);
  if (op.transpose_a() == stablehlo::TransposeKind::ADJOINT) {
    for (Complex& element : a.mutable_values<Complex>()) {
      element = std::conj(element);
    }
  }
  const bool transposed =
      (op.transpose_a() != stablehlo::TransposeKind::NO_TRANSPOSE) == op.left_side();
  for (int64_t i = 0; i < MatrixCount(b); ++i) {
    call.scope.context().ThrowIfStopped();
    Substitute(Matrix(a, i, transposed), Matrix(b, i, !op.left_side()), op.lower() != transposed,
               op.unit_diagonal());
  }
  return {Convert(b, call.dtype())};
}

}  // namespace weir::reference
