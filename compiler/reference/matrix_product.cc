#include "compiler/reference/matrix_product.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"

namespace weir::reference {
namespace {

// The columns of the right side that are widened at a time, and the sums kept in registers.
constexpr int64_t kPanelColumns = 64;
constexpr int64_t kTileRows = 3;
constexpr int64_t kTileColumns = 8;

// Row-major matrices of [rows, depth], [depth, columns] and [rows, columns].
template <typename T>
struct Product {
  template <int64_t kRows, int64_t kColumns>
  void Tile(int64_t row, int64_t column) const {
    std::array<std::array<T, kColumns>, kRows> sums = {};
    for (int64_t k = 0; k < depth; ++k) {
      for (int64_t i = 0; i < kRows; ++i) {
        for (int64_t j = 0; j < kColumns; ++j) {
          sums[i][j] += lhs[(row + i) * depth + k] * rhs[k * columns + column + j];
        }
      }
    }
    for (int64_t i = 0; i < kRows; ++i) {
      std::copy_n(sums[i].begin(), kColumns, result + (row + i) * columns + column);
    }
  }

  // Only doubles are worth the code of whole tiles.
  template <int64_t kRows>
  void Rows(int64_t row) const {
    int64_t column = 0;
    if constexpr (std::is_same_v<T, double>) {
      for (; column + kTileColumns <= columns; column += kTileColumns) {
        Tile<kRows, kTileColumns>(row, column);
      }
    }
    for (; column < columns; ++column) {
      Tile<kRows, 1>(row, column);
    }
  }

  void Compute() const {
    int64_t row = 0;
    for (; row + kTileRows <= rows; row += kTileRows) {
      Rows<kTileRows>(row);
    }
    for (; row < rows; ++row) {
      Rows<1>(row);
    }
  }

  const T* lhs;
  const T* rhs;
  T* result;
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

template <typename T>
Tensor WideProduct(const Tensor& lhs, const Tensor& rhs) {
  const int64_t rows = lhs.dim(1);
  const int64_t depth = lhs.dim(2);
  const int64_t columns = rhs.dim(2);
  Tensor result = Tensor::Uninitialized(lhs.dtype(), {lhs.dim(0), rows, columns});
  for (int64_t batch = 0; batch < lhs.dim(0); ++batch) {
    Product<T>{reinterpret_cast<const T*>(lhs.data()) + batch * rows * depth,
               reinterpret_cast<const T*>(rhs.data()) + batch * depth * columns,
               reinterpret_cast<T*>(result.mutable_data()) + batch * rows * columns,
               rows,
               depth,
               columns}
        .Compute();
  }
  return result;
}

}  // namespace

Tensor MatrixProduct(const Tensor& lhs, const Tensor& rhs, DType dtype, const RunContext& context) {
  // Integers of either sign wrap around alike.
  DType wide = DType::kInt64;
  auto* multiply = WideProduct<uint64_t>;
  if (IsFloat(dtype)) {
    wide = DType::kFloat64;
    multiply = WideProduct<double>;
  } else if (IsComplex(dtype)) {
    wide = DType::kComplex128;
    multiply = WideProduct<Complex>;
  }

  Tensor result = Tensor::Uninitialized(dtype, {lhs.dim(0), lhs.dim(1), rhs.dim(2)});
  const Tensor wide_lhs = Convert(lhs, wide);
  for (int64_t column = 0; column < rhs.dim(2) && result.size() > 0; column += kPanelColumns) {
    context.ThrowIfStopped();
    const int64_t count = std::min(kPanelColumns, rhs.dim(2) - column);
    Box panel = Box::Of(rhs.shape());
    Box target = Box::Of(result.shape());
    panel.Narrow(2, column, count);
    target.Narrow(2, column, count);
    Insert(Convert(multiply(wide_lhs, Convert(Extract(rhs, panel), wide)), dtype), result, target);
  }
  return result;
}

}  // namespace weir::reference
