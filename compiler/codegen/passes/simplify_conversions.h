// Shortens the chains of conversions that fusing quantised ops leaves, changing no result:
//
//   float(int8(int32(round(clamp(x))) + 3))  ->  round(clamp(x)) + 3.0

#ifndef WEIR_COMPILER_CODEGEN_PASSES_SIMPLIFY_CONVERSIONS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_SIMPLIFY_CONVERSIONS_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

void SimplifyConversions(Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_SIMPLIFY_CONVERSIONS_H_
