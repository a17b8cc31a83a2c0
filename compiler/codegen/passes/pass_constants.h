// Lets kernels that differ only in constants share their code, by loading those from a table.
//
// Each quantised layer has scales of its own, so without this no two would be equal.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_PASS_CONSTANTS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_PASS_CONSTANTS_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

void PassConstants(Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_PASS_CONSTANTS_H_
