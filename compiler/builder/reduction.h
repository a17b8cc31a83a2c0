// Reductions over axes and over windows, and sorting.
//
// Bodies take scalars, and may use only elementwise ops and constants made inside them.

#ifndef WEIR_COMPILER_BUILDER_REDUCTION_H_
#define WEIR_COMPILER_BUILDER_REDUCTION_H_

#include <cstdint>
#include <functional>

#include "compiler/builder/array.h"
#include "compiler/builder/indexing.h"
#include "compiler/builder/shape.h"

namespace weir::hlo {

// Combines two tuples of scalars, which hold one element for each input.
using TupleCombiner = std::function<Arrays(const Arrays& a, const Arrays& b)>;

// Removes `axes`, which are distinct and not negative. `identity` must be the identity of
// `combine`, so with no axes the input is returned.
Array Reduce(Array x, const Operand& identity, const Ints& axes, const Combiner& combine);
Arrays Reduce(const Arrays& inputs, const Arrays& identities, const Ints& axes,
              const TupleCombiner& combine);

// These accumulate in the dtype of `x`.
Array ReduceSum(Array x, const Ints& axes);
Array ReduceProduct(Array x, const Ints& axes);
Array ReduceMax(Array x, const Ints& axes);
Array ReduceMin(Array x, const Ints& axes);
Array ReduceAll(Array x, const Ints& axes);
Array ReduceAny(Array x, const Ints& axes);

// Puts the reduced `axes` back, with size 1.
Array KeepDims(Array reduced, const Ints& axes);

// Each list has one entry for every axis. An empty one means ones, or no padding.
struct Window {
  Ints sizes;
  Ints strides;
  Shape padding_low;
  Shape padding_high;
  Ints base_dilations;
  Ints window_dilations;
};

// Padding and the holes of a base dilation hold `identity`.
Array ReduceWindow(Array x, const Operand& identity, const Window& window, const Combiner& combine);
Arrays ReduceWindow(const Arrays& inputs, const Arrays& identities, const Window& window,
                    const TupleCombiner& combine);

// In each window of `x`, keeps the element a for which `select(a, b)` holds against the others,
// and combines that window's element of `source` into its place. The window has no dilations.
Array SelectAndScatter(Array x, Array source, const Operand& identity, const Window& window,
                       const Combiner& select, const Combiner& combine);

// Sorts all `inputs` together along `axis`, stably. `less` says whether tuple a goes before b.
using Comparator = std::function<Array(const Arrays& a, const Arrays& b)>;
Arrays Sort(const Arrays& inputs, int64_t axis, const Comparator& less);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_REDUCTION_H_
