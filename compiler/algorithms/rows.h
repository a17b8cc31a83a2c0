// Addresses an array by its rows: the slices along its first axis, or first few axes.
//
// Indices are of any integer dtype.

#ifndef WEIR_COMPILER_ALGORITHMS_ROWS_H_
#define WEIR_COMPILER_ALGORITHMS_ROWS_H_

#include <cstdint>
#include <string_view>

#include "compiler/builder/array.h"
#include "compiler/builder/dim.h"
#include "compiler/builder/indexing.h"
#include "compiler/builder/shape.h"

namespace weir::hlo {

// Whether each index is in [0, size).
Array IsInRange(Array indices, const Dim& size);

// Makes the run fail unless all are. `noun` is what the message calls one, such as "an index".
void CheckInRange(Array indices, const Dim& size, std::string_view noun);

// `x` with its first `count` axes merged into one.
Array MergeLeadingAxes(Array x, int64_t count);

// The last axis of `points` holds coordinates in `extents`. Gives each point's int64 position in
// row-major order, or -1 if it lies outside.
Array LinearIndices(Array points, const Shape& extents);

// Combines each row of `updates` into the row of `x` that its index names, in order. `updates` has
// the shape of `indices` followed by that of a row. Indices that are out of range are ignored.
Array ScatterRows(Array x, Array indices, Array updates, const Combiner& combine);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_ROWS_H_
