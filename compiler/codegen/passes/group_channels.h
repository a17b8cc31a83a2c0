// Joins a convolution to the depthwise convolution or pooling that reads it, a
// few channels at a time. The wide tensor between them is never whole: each
// thread has one block of its channels, which stays in cache.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_GROUP_CHANNELS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_GROUP_CHANNELS_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"

namespace weir::codegen {

// The contractions' weights must be packed.
void GroupChannels(Graph& graph, const Target& target, int threads);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_GROUP_CHANNELS_H_
