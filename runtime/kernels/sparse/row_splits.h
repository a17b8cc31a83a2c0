// Rows of different lengths, given by where each starts and where the last one ends.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_ROW_SPLITS_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_ROW_SPLITS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {

// Throws Failure unless the splits rise from 0 to `count`.
void RequireRowSplits(std::span<const int64_t> splits, int64_t count);

// The row of each element, and the reverse. Row ids must be sorted and below `rows`.
std::vector<int64_t> RowIdsOfSplits(std::span<const int64_t> splits);
std::vector<int64_t> SplitsOfRowIds(std::span<const int64_t> ids, int64_t rows);

// The indices and the dense shape of the sparse matrix whose rows these are.
Tensor SparseIndicesOfSplits(std::span<const int64_t> splits);
Tensor DenseShapeOfSplits(std::span<const int64_t> splits);

// The splits as a vector of an integer dtype that must hold them.
Tensor SplitsTensor(DType dtype, std::span<const int64_t> splits);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_ROW_SPLITS_H_
