// Collapses the constant scales and offsets that follow a sum, such as a bias
// and a batch normalisation:
//
//   ((sum + bias) - mean) * scale + shift   becomes   sum * a + b
//
// and where the sum has weights to be packed, leaves `a` to be multiplied into them.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_FOLD_SCALES_H_
#define WEIR_COMPILER_CODEGEN_PASSES_FOLD_SCALES_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

void FoldScales(Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_FOLD_SCALES_H_
