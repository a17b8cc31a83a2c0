// Moves elements of any dtype, strings and handles included.

#ifndef WEIR_RUNTIME_KERNELS_MOVEMENT_H_
#define WEIR_RUNTIME_KERNELS_MOVEMENT_H_

#include <cstdint>
#include <span>

#include "runtime/core/tensor.h"

namespace weir::kernels {

// Below, a tensor is a flat sequence of rows of `row_size` elements. A row number that is out of
// range throws Failure, except that kNoRow is skipped.
inline constexpr int64_t kNoRow = -1;

// Row i of `target` becomes row rows[i] of `source`.
void GatherRows(Tensor& target, const Tensor& source, std::span<const int64_t> rows,
                int64_t row_size);

// Row rows[i] of `target` becomes row i of `source`. The last of several writers wins.
void ScatterRows(Tensor& target, std::span<const int64_t> rows, const Tensor& source,
                 int64_t row_size);

// The given slices along the first axis, none of which may be kNoRow.
Tensor TakeRows(const Tensor& source, std::span<const int64_t> rows);

// Element (i, j...) lies at offset + i * strides[0] + j * strides[1]...
struct Layout {
  int64_t offset = 0;
  Dims strides;
};

// Copies the elements of an array of this shape. Both layouts must stay within their tensors.
void CopyStrided(Tensor& target, const Layout& to, const Tensor& source, const Layout& from,
                 const Dims& shape);

// The array of this shape that `from` picks out of `source`.
Tensor Strided(const Tensor& source, const Layout& from, const Dims& shape);

// These may share the elements of `source`.
Tensor Broadcast(const Tensor& source, const Dims& shape);
Tensor Transposed(const Tensor& source, std::span<const int64_t> permutation);

// As Broadcast, but always a tensor of its own, which the caller may change.
Tensor Filled(const Tensor& value, const Dims& shape);

// Throws Failure unless there are parts, and they agree in dtype and in every other dimension.
Tensor Concatenate(std::span<const Tensor> parts, int axis);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_MOVEMENT_H_
