// Joins consecutive kernels that can take turns on slices of their data, so that
// what one writes is still in cache when the next reads it. Softmax and layer
// normalisation so run a few rows at a time, attention a head at a time, and
// Winograd's three kernels a block of tiles at a time. A buffer that only the
// group uses shrinks to one slice for each thread.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_GROUP_KERNELS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_GROUP_KERNELS_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"

namespace weir::codegen {

void GroupKernels(Graph& graph, const Target& target, int threads);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_GROUP_KERNELS_H_
