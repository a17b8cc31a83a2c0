// The regions of reduce, scatter and sort.

#ifndef WEIR_COMPILER_BUILDER_SCALAR_BODY_H_
#define WEIR_COMPILER_BUILDER_SCALAR_BODY_H_

#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/builder/indexing.h"
#include "compiler/builder/reduction.h"

namespace weir::hlo {

// A body that takes two tuples of scalars, each with the dtypes of `inputs`, and returns a third.
Body CombinerBody(const Arrays& inputs, const TupleCombiner& combine);

// A body that takes the two tuples interleaved (a0, b0, a1, b1...), and returns a bool scalar.
Body ComparatorBody(const Arrays& inputs, const Comparator& less);

TupleCombiner OnTuples(const Combiner& combine);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_SCALAR_BODY_H_
