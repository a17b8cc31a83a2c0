// Ops that rearrange elements at positions known while compiling.
//
// Each picks the static or the dynamic stablehlo form by itself, and emits nothing if it would
// change nothing. A single `axis` parameter may be negative; axes in a list may not.

#ifndef WEIR_COMPILER_BUILDER_MOVEMENT_H_
#define WEIR_COMPILER_BUILDER_MOVEMENT_H_

#include <cstdint>

#include "compiler/builder/array.h"
#include "compiler/builder/shape.h"

namespace weir::hlo {

// `shape` must have as many elements as `x`; there is no -1.
Array Reshape(Array x, const Shape& shape);
Array Flatten(Array x);

// Adds an axis of size 1, so that it is `axis` of the result; or removes one.
Array ExpandDims(Array x, int64_t axis);
Array Squeeze(Array x, int64_t axis);

// Axis i of `x` becomes axis `axes[i]` of the result, and is as long as that or of size 1.
Array BroadcastInDim(Array x, const Shape& shape, const Ints& axes);

// NumPy's broadcast, which aligns the last axes.
Array BroadcastTo(Array x, const Shape& shape);

// Axis i of the result is axis `permutation[i]` of `x`.
Array Transpose(Array x, const Ints& permutation);
Array MoveAxis(Array x, int64_t from, int64_t to);
Array SwapAxes(Array x, int64_t a, int64_t b);

Array Reverse(Array x, const Ints& axes);

// Needs 0 <= start <= limit <= size on each axis. Strides are positive; none means all 1.
Array Slice(Array x, const Shape& starts, const Shape& limits, const Ints& strides = {});
Array SliceInDim(Array x, int64_t axis, const Dim& start, const Dim& limit, int64_t stride = 1);

// x[..., index, ...], without that axis.
Array IndexInDim(Array x, int64_t axis, const Dim& index);

// Joins along an existing axis, or along a new one.
Array Concatenate(const Arrays& parts, int64_t axis);
Array Stack(const Arrays& parts, int64_t axis);

// Adds the scalar `value` before, after and between elements. Negative `low` or `high` crops.
Array Pad(Array x, const Operand& value, const Shape& low, const Shape& high,
          const Ints& interior = {});
Array PadInDim(Array x, const Operand& value, int64_t axis, const Dim& low, const Dim& high);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_MOVEMENT_H_
