#include "runtime/kernels/linear_algebra/matrix.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "runtime/core/status.h"

namespace weir::kernels {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// Jacobi's method converges quadratically, in about ten sweeps.
constexpr int kMostSweeps = 60;

// The inner product of two columns, from row `first` on.
template <typename T>
T ColumnProduct(const Matrix<T>& matrix, int64_t left, int64_t right, int64_t first = 0) {
  T sum = 0;
  for (int64_t row = first; row < matrix.rows; ++row)
    sum += Conjugate(matrix(row, left)) * matrix(row, right);
  return sum;
}

template <typename T>
void SubtractRow(Matrix<T>& matrix, int64_t target, T factor, int64_t source,
                 int64_t first_column = 0) {
  for (int64_t column = first_column; column < matrix.columns; ++column)
    matrix(target, column) -= factor * matrix(source, column);
}

// I - factor * v * adjoint(v), where v is `direction` from row `first` on.
template <typename T>
struct Reflection {
  void ApplyTo(Matrix<T>& matrix) const {
    for (int64_t column = first; column < matrix.columns; ++column) {
      T product = 0;
      for (size_t i = 0; i < direction.size(); ++i)
        product += Conjugate(direction[i]) * matrix(first + i, column);
      for (size_t i = 0; i < direction.size(); ++i)
        matrix(first + i, column) -= factor * product * direction[i];
    }
  }

  int64_t first;
  T factor = 0;
  std::vector<T> direction;
};

// The reflection that clears column `k` below the diagonal, and leaves a real number on it.
template <typename T>
Reflection<T> ReflectionFor(const Matrix<T>& matrix, int64_t k) {
  const T head = matrix(k, k);
  const double tail = std::real(ColumnProduct(matrix, k, k, k + 1));
  if (tail <= std::numeric_limits<double>::min() && std::imag(head) == 0) return {.first = k};

  const double length = std::sqrt(std::norm(head) + tail);
  const double diagonal = std::real(head) >= 0 ? -length : length;
  Reflection<T> reflection = {k, Conjugate((diagonal - head) / diagonal), {1}};
  for (int64_t row = k + 1; row < matrix.rows; ++row)
    reflection.direction.push_back(matrix(row, k) / (head - diagonal));
  return reflection;
}

// The rotation of axes p and q that diagonalises the Hermitian [[pp, pq], [conj(pq), qq]].
template <typename T>
class Rotation {
 public:
  Rotation(int64_t p, int64_t q, double pp, double qq, T pq) : p_(p), q_(q) {
    const double ratio = (qq - pp) / (2 * std::abs(pq));
    const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::hypot(1.0, ratio));
    cosine_ = 1 / std::hypot(1.0, tangent);
    sine_ = cosine_ * tangent * (pq / std::abs(pq));
  }

  void ApplyToColumns(Matrix<T>& matrix) const {
    for (int64_t row = 0; row < matrix.rows; ++row) Turn(matrix(row, p_), matrix(row, q_), sine_);
  }

  void ApplyAdjointToRows(Matrix<T>& matrix) const {
    for (int64_t column = 0; column < matrix.columns; ++column)
      Turn(matrix(p_, column), matrix(q_, column), Conjugate(sine_));
  }

 private:
  void Turn(T& x, T& y, T sine) const {
    y = sine * std::exchange(x, cosine_ * x - Conjugate(sine) * y) + cosine_ * y;
  }

  int64_t p_;
  int64_t q_;
  double cosine_;
  T sine_;
};

// Calls `rotate` on each pair of axes, until it has found nothing to do for any.
template <typename Rotate>
void SweepPairs(int64_t size, const RunContext& run, const Rotate& rotate) {
  bool changed = true;
  for (int sweep = 0; changed && sweep < kMostSweeps; ++sweep) {
    changed = false;
    for (int64_t p = 0; p < size; ++p) {
      run.ThrowIfStopped();
      for (int64_t q = p + 1; q < size; ++q) changed |= rotate(p, q);
    }
  }
}

// NaNs go last.
std::vector<int64_t> AscendingOrder(const std::vector<double>& keys) {
  std::vector<int64_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return keys[a] < keys[b] || (std::isnan(keys[b]) && !std::isnan(keys[a]));
  });
  return order;
}

template <typename T>
Matrix<T> PickColumns(const Matrix<T>& matrix, const std::vector<int64_t>& columns) {
  Matrix<T> picked(matrix.rows, std::ssize(columns));
  for (int64_t row = 0; row < picked.rows; ++row) {
    for (int64_t column = 0; column < picked.columns; ++column)
      picked(row, column) = matrix(row, columns[column]);
  }
  return picked;
}

}  // namespace

template <typename T>
Matrix<T> Matrix<T>::Identity(int64_t rows, int64_t columns) {
  Matrix identity(rows, columns);
  for (int64_t i = 0; i < std::min(rows, columns); ++i) identity(i, i) = 1;
  return identity;
}

template <typename T>
Matrix<T> Matrix<T>::Adjoint() const {
  Matrix adjoint(columns, rows);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < columns; ++j) adjoint(j, i) = Conjugate((*this)(i, j));
  }
  return adjoint;
}

template <typename T>
Matrix<T> Matrix<T>::Times(const Matrix& other) const {
  Matrix product(rows, other.columns);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t k = 0; k < columns; ++k) {
      for (int64_t j = 0; j < other.columns; ++j) product(i, j) += (*this)(i, k) * other(k, j);
    }
  }
  return product;
}

template <typename T>
LuFactors<T>::LuFactors(Matrix<T> matrix, const RunContext& run)
    : packed(std::move(matrix)), order(packed.rows) {
  std::iota(order.begin(), order.end(), 0);
  for (int64_t k = 0; k < packed.rows; ++k) {
    run.ThrowIfStopped();
    int64_t pivot = k;
    for (int64_t row = k + 1; row < packed.rows; ++row) {
      if (std::abs(packed(row, k)) > std::abs(packed(pivot, k))) pivot = row;
    }
    if (pivot != k) {
      std::swap_ranges(&packed(k, 0), &packed(k, 0) + packed.columns, &packed(pivot, 0));
      std::swap(order[k], order[pivot]);
      order_sign = -order_sign;
    }
    if (packed(k, k) == 0.0) continue;

    for (int64_t row = k + 1; row < packed.rows; ++row) {
      packed(row, k) /= packed(k, k);
      SubtractRow(packed, row, packed(row, k), k, k + 1);
    }
  }
}

template <typename T>
void LuFactors<T>::RequireInvertible() const {
  for (int64_t k = 0; k < packed.rows; ++k)
    Require(packed(k, k) != 0.0, "the matrix is not invertible");
}

template <typename T>
Matrix<T> LuFactors<T>::Solve(const Matrix<T>& right) const {
  RequireInvertible();
  Matrix<T> x(right.rows, right.columns);
  for (int64_t row = 0; row < x.rows; ++row) {
    for (int64_t column = 0; column < x.columns; ++column)
      x(row, column) = right(order[row], column);
    for (int64_t k = 0; k < row; ++k) SubtractRow(x, row, packed(row, k), k);
  }
  for (int64_t row = x.rows - 1; row >= 0; --row) {
    for (int64_t k = row + 1; k < x.rows; ++k) SubtractRow(x, row, packed(row, k), k);
    for (int64_t column = 0; column < x.columns; ++column) x(row, column) /= packed(row, row);
  }
  return x;
}

template <typename T>
QrFactors<T>::QrFactors(Matrix<T> matrix, bool full, const RunContext& run)
    : q(Matrix<T>::Identity(matrix.rows,
                            full ? matrix.rows : std::min(matrix.rows, matrix.columns))),
      r(q.columns, matrix.columns) {
  std::vector<Reflection<T>> reflections;
  for (int64_t k = 0; k < std::min(matrix.rows, matrix.columns); ++k) {
    run.ThrowIfStopped();
    reflections.push_back(ReflectionFor(matrix, k));
    reflections.back().ApplyTo(matrix);
    for (int64_t column = k; column < r.columns; ++column) r(k, column) = matrix(k, column);
  }
  for (; !reflections.empty(); reflections.pop_back()) {
    reflections.back().factor = Conjugate(reflections.back().factor);
    reflections.back().ApplyTo(q);
  }
}

// One-sided Jacobi: rotates the columns of a tall matrix until they are orthogonal.
template <typename T>
SingularFactors<T>::SingularFactors(const Matrix<T>& matrix, bool full, const RunContext& run) {
  const bool is_wide = matrix.rows < matrix.columns;
  Matrix<T> tall = is_wide ? matrix.Adjoint() : matrix;
  v = Matrix<T>::Identity(tall.columns, tall.columns);
  SweepPairs(tall.columns, run, [&](int64_t p, int64_t q) {
    const double pp = std::real(ColumnProduct(tall, p, p));
    const double qq = std::real(ColumnProduct(tall, q, q));
    const T pq = ColumnProduct(tall, p, q);
    if (!(std::abs(pq) > 4 * kEpsilon * std::sqrt(pp) * std::sqrt(qq))) return false;
    const Rotation<T> rotation(p, q, pp, qq, pq);
    rotation.ApplyToColumns(tall);
    rotation.ApplyToColumns(v);
    return true;
  });

  std::vector<double> negated(tall.columns);
  for (int64_t k = 0; k < tall.columns; ++k)
    negated[k] = -std::sqrt(std::real(ColumnProduct(tall, k, k)));
  const std::vector<int64_t> order = AscendingOrder(negated);
  for (const int64_t k : order) values.push_back(-negated[k]);
  v = PickColumns(v, order);

  // QR normalises the columns, and finds directions for those of length 0.
  QrFactors<T> basis(PickColumns(tall, order), full, run);
  for (int64_t k = 0; k < tall.columns; ++k) {
    if (std::real(basis.r(k, k)) >= 0) continue;
    for (int64_t row = 0; row < tall.rows; ++row) basis.q(row, k) = -basis.q(row, k);
  }
  u = std::move(basis.q);
  if (is_wide) std::swap(u, v);
}

template <typename T>
EigenFactors<T>::EigenFactors(Matrix<T> matrix, const RunContext& run)
    : vectors(Matrix<T>::Identity(matrix.rows, matrix.rows)) {
  double largest = 0;
  for (int64_t i = 0; i < matrix.rows; ++i) {
    for (int64_t j = 0; j <= i; ++j) {
      matrix(j, i) = Conjugate(matrix(i, j));
      Require(std::isfinite(std::abs(matrix(i, j))), "the matrix is not finite");
      largest = std::max(largest, std::abs(matrix(i, j)));
    }
  }
  SweepPairs(matrix.rows, run, [&](int64_t p, int64_t q) {
    if (std::abs(matrix(p, q)) <= kEpsilon * largest) return false;
    const Rotation<T> rotation(p, q, std::real(matrix(p, p)), std::real(matrix(q, q)),
                               matrix(p, q));
    rotation.ApplyToColumns(matrix);
    rotation.ApplyAdjointToRows(matrix);
    rotation.ApplyToColumns(vectors);
    return true;
  });

  std::vector<double> diagonal(matrix.rows);
  for (int64_t k = 0; k < matrix.rows; ++k) diagonal[k] = std::real(matrix(k, k));
  const std::vector<int64_t> order = AscendingOrder(diagonal);
  for (const int64_t k : order) values.push_back(diagonal[k]);
  vectors = PickColumns(vectors, order);
}

template struct Matrix<double>;
template struct Matrix<std::complex<double>>;
template struct LuFactors<double>;
template struct LuFactors<std::complex<double>>;
template struct QrFactors<double>;
template struct QrFactors<std::complex<double>>;
template struct SingularFactors<double>;
template struct SingularFactors<std::complex<double>>;
template struct EigenFactors<double>;
template struct EigenFactors<std::complex<double>>;

}  // namespace weir::kernels
