// Replaces each Winograd convolution with its three kernels: a transform of the
// input's tiles, one matrix product for each point of a transformed tile, and a
// transform back that takes over the epilogue.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_EXPAND_WINOGRAD_H_
#define WEIR_COMPILER_CODEGEN_PASSES_EXPAND_WINOGRAD_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"
#include "compiler/codegen/weights/packer.h"

namespace weir::codegen {

void ExpandWinograd(Graph& graph, const Target& target, WeightPacker& packer);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_EXPAND_WINOGRAD_H_
