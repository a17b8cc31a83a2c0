// Merges each elementwise kernel into a kernel that it reads from, or into the
// reduction that reads it, so that values pass in registers:
//
//   t = contract(x, w); u = map(t + b); y = map(max(u, 0))
//
// becomes one contraction whose epilogue adds, clamps and stores. Copies fuse
// like anything else, which is how a producer comes to write straight into a
// transposed, concatenated or padded buffer.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_FUSE_KERNELS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_FUSE_KERNELS_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

void FuseKernels(Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_FUSE_KERNELS_H_
