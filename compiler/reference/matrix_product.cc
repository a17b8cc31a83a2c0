#include "compiler/reference/matrix_product.h"

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <type_traits>

#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"

namespace weir::reference {
namespace {

// The columns of the right side that are laid out at a time, and the sums kept in registers.
constexpr int64_t kPanelColumns = 64;
constexpr int64_t kTileRows = 4;
constexpr int64_t kTileColumns = 8;

// Row-major matrices of [rows, depth], [depth, columns] and [rows, columns]. Runs are summed as
// Term, and their sums as Total.
template <typename Term, typename Total>
struct Product {
  template <int64_t kRows, int64_t kColumns>
  void AddRun(int64_t row, int64_t column, int64_t first) const {
    std::array<std::array<Term, kColumns>, kRows> sums = {};
    for (int64_t k = first; k < std::min(first + kTermsPerRun, depth); ++k) {
      for (int64_t i = 0; i < kRows; ++i) {
        for (int64_t j = 0; j < kColumns; ++j) {
          sums[i][j] += lhs[(row + i) * depth + k] * rhs[k * columns + column + j];
        }
      }
    }
    for (int64_t i = 0; i < kRows; ++i) {
      for (int64_t j = 0; j < kColumns; ++j) {
        result[(row + i) * columns + column + j] += sums[i][j];
      }
    }
  }

  // Only real numbers are worth the code of whole tiles.
  template <int64_t kRows>
  void AddRows(int64_t row) const {
    for (int64_t first = 0; first < depth; first += kTermsPerRun) {
      int64_t column = 0;
      if constexpr (std::is_floating_point_v<Term>) {
        for (; column + kTileColumns <= columns; column += kTileColumns) {
          AddRun<kRows, kTileColumns>(row, column, first);
        }
      }
      for (; column < columns; ++column) {
        AddRun<kRows, 1>(row, column, first);
      }
    }
  }

  void Add() const {
    int64_t row = 0;
    if constexpr (std::is_floating_point_v<Term>) {
      for (; row + kTileRows <= rows; row += kTileRows) {
        AddRows<kTileRows>(row);
      }
    }
    for (; row < rows; ++row) {
      AddRows<1>(row);
    }
  }

  const Term* lhs;
  const Term* rhs;
  Total* result;
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

template <typename Term, typename Total>
Tensor Totals(const Tensor& lhs, const Tensor& rhs) {
  const int64_t rows = lhs.dim(1);
  const int64_t depth = lhs.dim(2);
  const int64_t columns = rhs.dim(2);
  Tensor totals(kDTypeOf<Total>, {lhs.dim(0), rows, columns});
  Product<Term, Total> product = {lhs.values<Term>().data(),
                                  rhs.values<Term>().data(),
                                  totals.mutable_values<Total>().data(),
                                  rows,
                                  depth,
                                  columns};
  for (int64_t batch = 0; batch < lhs.dim(0); ++batch) {
    product.Add();
    product.lhs += rows * depth;
    product.rhs += depth * columns;
    product.result += rows * columns;
  }
  return totals;
}

struct Arithmetic {
  DType term;
  Tensor (*totals)(const Tensor&, const Tensor&);
};

Arithmetic ArithmeticFor(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
    case DType::kBFloat16:
    case DType::kFloat32:
      return {DType::kFloat32, Totals<float, double>};
    case DType::kFloat64:
      return {dtype, Totals<double, double>};
    case DType::kComplex64:
      return {dtype, Totals<std::complex<float>, Complex>};
    case DType::kComplex128:
      return {dtype, Totals<Complex, Complex>};
    default:  // Integers of either sign wrap around alike.
      return {DType::kUInt64, Totals<uint64_t, uint64_t>};
  }
}

// Floats that are summed as integers become those first: a negative one is no uint64.
Tensor AsTerms(const Tensor& operand, DType dtype, DType term) {
  const bool truncates = IsFloat(ComponentType(operand.dtype())) && term == DType::kUInt64;
  return Convert(truncates ? Convert(operand, dtype) : operand, term);
}

}  // namespace

Tensor MatrixProduct(const Tensor& lhs, const Tensor& rhs, DType dtype, const RunContext& context) {
  const auto [term, totals] = ArithmeticFor(dtype);
  const Tensor terms = AsTerms(lhs, dtype, term);
  Tensor result = Tensor::Uninitialized(dtype, {lhs.dim(0), lhs.dim(1), rhs.dim(2)});
  for (int64_t column = 0; column < rhs.dim(2) && result.size() > 0; column += kPanelColumns) {
    context.ThrowIfStopped();
    const int64_t count = std::min(kPanelColumns, rhs.dim(2) - column);
    Box panel = Box::Of(rhs.shape());
    Box target = Box::Of(result.shape());
    panel.Narrow(2, column, count);
    target.Narrow(2, column, count);
    Insert(Convert(totals(terms, AsTerms(Extract(rhs, panel), dtype, term)), dtype), result,
           target);
  }
  return result;
}

}  // namespace weir::reference
