// The arithmetic that host kernels do on whole rows, for every numeric dtype.

#ifndef WEIR_RUNTIME_KERNELS_ARITHMETIC_H_
#define WEIR_RUNTIME_KERNELS_ARITHMETIC_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {

// Integers wrap, their division truncates, and NaN wins a minimum or a maximum.
enum class Combiner : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kMinimum, kMaximum };

// The combiner that an op's name mentions, as ResourceScatterMul and SegmentMax do.
std::optional<Combiner> CombinerNamedIn(std::string_view op);

// For each i in turn, combines row source_rows[i] of `source` into row target_rows[i] of `target`,
// where a tensor is a flat sequence of rows of `row_size` elements. Throws Failure, having changed
// nothing, if a row is out of range or an integer divisor is zero.
void CombineRows(Combiner combiner, Tensor& target, std::span<const int64_t> target_rows,
                 const Tensor& source, std::span<const int64_t> source_rows, int64_t row_size);

// The same for two whole tensors of one shape.
void CombineInto(Combiner combiner, Tensor& target, const Tensor& source);

// A real tensor in another real dtype, by way of double. It is shared if the dtype is the same.
Tensor Converted(const Tensor& tensor, DType dtype);

// 16-bit floats as float, in which they are summed. Any other tensor as it is.
Tensor Widened(const Tensor& tensor);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARITHMETIC_H_
