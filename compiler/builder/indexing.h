// Ops that read or write at positions known only at run time.
//
// None of them traps: reads and dynamic updates clamp their start, and Scatter drops what falls
// outside. Use Check where TensorFlow reports an error.

#ifndef WEIR_COMPILER_BUILDER_INDEXING_H_
#define WEIR_COMPILER_BUILDER_INDEXING_H_

#include <cstdint>
#include <functional>

#include "compiler/builder/array.h"
#include "compiler/builder/shape.h"

namespace weir::hlo {

// `starts` holds one integer scalar for each axis.
Array DynamicSlice(Array x, const Arrays& starts, const Shape& sizes);
Array DynamicUpdateSlice(Array x, Array update, const Arrays& starts);

// The same along one axis.
Array DynamicSliceInDim(Array x, int64_t axis, Array start, const Dim& size);
Array DynamicUpdateInDim(Array x, Array update, int64_t axis, Array start);

// As in the StableHLO specification.
struct GatherAxes {
  Ints offset_dims;
  Ints collapsed_slice_dims;
  Ints operand_batching_dims;
  Ints start_indices_batching_dims;
  Ints start_index_map;
  int64_t index_vector_dim = 0;
};
Array Gather(Array x, Array indices, const GatherAxes& axes, const Shape& slice_sizes);

// NumPy's take: the result is x.shape[:axis] + indices.shape[batch_dims:] + x.shape[axis + 1:],
// and the first `batch_dims` axes of `x` and `indices` go together. If that axis of `x` is empty
// the result is zeros.
Array Take(Array x, Array indices, int64_t axis, int64_t batch_dims = 0);

// As in the StableHLO specification.
struct ScatterAxes {
  Ints update_window_dims;
  Ints inserted_window_dims;
  Ints input_batching_dims;
  Ints scatter_indices_batching_dims;
  Ints scatter_dims_to_operand_dims;
  int64_t index_vector_dim = 0;
};

// Makes one scalar of two, from elementwise ops and constants alone: `hlo::Add`, say.
using Combiner = std::function<Array(Array, Array)>;

// Each element that is hit becomes `combine(element, update)`.
Array Scatter(Array x, Array indices, Array updates, const ScatterAxes& axes,
              const Combiner& combine);

// The Combiner that overwrites.
inline Array Replace(Array /*element*/, Array update) { return update; }

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_INDEXING_H_
