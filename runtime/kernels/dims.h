// Arithmetic on shapes, and lists of integers whose length a model chooses.

#ifndef WEIR_RUNTIME_KERNELS_DIMS_H_
#define WEIR_RUNTIME_KERNELS_DIMS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::kernels {

// Axes [0, count) and [begin, rank). The bound must be within the rank.
Dims Leading(const Dims& shape, size_t count);
Dims Trailing(const Dims& shape, size_t begin);

Dims Joined(Dims first, const Dims& second);

// The number of elements for each index into the first `leading` axes.
int64_t RowSize(const Tensor& tensor, size_t leading = 1);

// The tensor's shape with another size for its first axis.
Dims WithRows(const Tensor& tensor, int64_t rows);

Dims RowMajorStrides(const Dims& shape);

// NumPy's broadcast of two shapes, or nothing if they do not fit.
std::optional<Dims> TryBroadcastDims(const Dims& a, const Dims& b);
Dims BroadcastDims(const Dims& a, const Dims& b);

// These throw Failure on overflow.
int64_t CheckedAdd(int64_t a, int64_t b);
int64_t CheckedMultiply(int64_t a, int64_t b);

// `count` copies of `value`, and 0, 1... count - 1. Both throw Failure if `count` is negative or
// more than memory holds.
std::vector<int64_t> Integers(int64_t count, int64_t value = 0);
std::vector<int64_t> Iota(int64_t count);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_DIMS_H_
