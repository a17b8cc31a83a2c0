// Small dense matrices, and their factorisations. `T` is double or std::complex<double>.
#ifndef WEIR_RUNTIME_KERNELS_LINEAR_ALGEBRA_MATRIX_H_
#define WEIR_RUNTIME_KERNELS_LINEAR_ALGEBRA_MATRIX_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "runtime/core/run_context.h"

namespace weir::kernels {

inline double Conjugate(double x) { return x; }
inline std::complex<double> Conjugate(std::complex<double> x) { return std::conj(x); }

// Row-major.
template <typename T>
struct Matrix {
  Matrix(int64_t rows, int64_t columns) : rows(rows), columns(columns), values(rows * columns) {}

  // Ones on the diagonal.
  static Matrix Identity(int64_t rows, int64_t columns);

  T& operator()(int64_t row, int64_t column) { return values[row * columns + column]; }
  const T& operator()(int64_t row, int64_t column) const { return values[row * columns + column]; }

  Matrix Adjoint() const;
  Matrix Times(const Matrix& other) const;

  int64_t rows;
  int64_t columns;
  std::vector<T> values;
};

// Each factorisation below stops with a Failure when `run` says so.

// Gaussian elimination of a square matrix, with partial pivoting.
template <typename T>
struct LuFactors {
  LuFactors(Matrix<T> matrix, const RunContext& run);

  // These throw Failure if the matrix is singular.
  void RequireInvertible() const;
  Matrix<T> Solve(const Matrix<T>& right) const;

  Matrix<T> packed;            // U, and below its diagonal L without its ones.
  std::vector<int64_t> order;  // Row i of LU is row order[i] of the matrix.
  int order_sign = 1;
};

// Householder's QR, with LAPACK's signs. Q is square if `full`, and otherwise no wider than needed.
template <typename T>
struct QrFactors {
  QrFactors(Matrix<T> matrix, bool full, const RunContext& run);

  Matrix<T> q;
  Matrix<T> r;
};

// The matrix is u * diagonal(values) * adjoint(v), with descending values. `full` is as above.
template <typename T>
struct SingularFactors {
  SingularFactors(const Matrix<T>& matrix, bool full, const RunContext& run);

  std::vector<double> values;
  Matrix<T> u = {0, 0};
  Matrix<T> v = {0, 0};
};

// The ascending eigenvalues of the Hermitian matrix with this lower triangle, and its eigenvectors
// as columns.
template <typename T>
struct EigenFactors {
  EigenFactors(Matrix<T> matrix, const RunContext& run);

  std::vector<double> values;
  Matrix<T> vectors;
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_LINEAR_ALGEBRA_MATRIX_H_
