// Removes the stores, and then the steps, whose results nothing reads.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_REMOVE_DEAD_STEPS_H_
#define WEIR_COMPILER_CODEGEN_PASSES_REMOVE_DEAD_STEPS_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

void RemoveDeadSteps(Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_REMOVE_DEAD_STEPS_H_
