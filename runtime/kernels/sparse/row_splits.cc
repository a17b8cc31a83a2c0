#include "runtime/kernels/sparse/row_splits.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {

void RequireRowSplits(std::span<const int64_t> splits, int64_t count) {
  Require(!splits.empty() && splits.front() == 0, "row splits must start with 0");
  Require(std::is_sorted(splits.begin(), splits.end()), "row splits must not decrease");
  Require(splits.back() == count, "the row splits end at ", splits.back(), ", but there are ",
          count, " values");
}

std::vector<int64_t> RowIdsOfSplits(std::span<const int64_t> splits) {
  std::vector<int64_t> ids = Integers(splits.back());
  for (int64_t row = 0; row + 1 < std::ssize(splits); ++row) {
    std::fill(ids.begin() + splits[row], ids.begin() + splits[row + 1], row);
  }
  return ids;
}

std::vector<int64_t> SplitsOfRowIds(std::span<const int64_t> ids, int64_t rows) {
  Require(rows >= 0, "the number of rows is negative: ", rows);
  Require(std::is_sorted(ids.begin(), ids.end()), "the entries are not in the order of their rows");
  std::vector<int64_t> splits = Integers(CheckedAdd(rows, 1));
  for (const int64_t id : ids) ++splits[RequireIndex(id, rows, "a row index") + 1];
  std::partial_sum(splits.begin(), splits.end(), splits.begin());
  return splits;
}

Tensor SparseIndicesOfSplits(std::span<const int64_t> splits) {
  Tensor indices = Tensor::Uninitialized(DType::kInt64, {splits.back(), 2});
  int64_t* next = indices.mutable_values<int64_t>().data();
  for (int64_t row = 0; row + 1 < std::ssize(splits); ++row) {
    for (int64_t column = 0; column < splits[row + 1] - splits[row]; ++column) {
      *next++ = row;
      *next++ = column;
    }
  }
  return indices;
}

Tensor DenseShapeOfSplits(std::span<const int64_t> splits) {
  int64_t longest = 0;
  for (size_t row = 1; row < splits.size(); ++row)
    longest = std::max(longest, splits[row] - splits[row - 1]);
  return Tensor::Vector<int64_t>({std::ssize(splits) - 1, longest});
}

Tensor SplitsTensor(DType dtype, std::span<const int64_t> splits) {
  Require(dtype == DType::kInt64 || splits.back() <= std::numeric_limits<int32_t>::max(),
          "the row splits do not fit in ", dtype);
  return Tensor::FromIntegers(dtype, {std::ssize(splits)}, splits);
}

}  // namespace weir::kernels
