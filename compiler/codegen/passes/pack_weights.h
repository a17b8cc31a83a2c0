// Points each contraction with constant weights at a packed copy of them.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_PACK_WEIGHTS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_PACK_WEIGHTS_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"
#include "compiler/codegen/weights/packer.h"

namespace weir::codegen {

void PackWeights(Graph& graph, const Target& target, WeightPacker& packer);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_PACK_WEIGHTS_H_
