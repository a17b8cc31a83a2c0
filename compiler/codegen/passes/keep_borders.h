// Fills the borders of small padded buffers once, and not on every run. Buffers
// with the same borders that are never live together become one, which has
// memory of its own.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_KEEP_BORDERS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_KEEP_BORDERS_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"

namespace weir::codegen {

void KeepBorders(Graph& graph, const Target& target);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_KEEP_BORDERS_H_
