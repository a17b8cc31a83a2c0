// The passes between import and emission, in their order.

#ifndef WEIR_COMPILER_CODEGEN_PLAN_H_
#define WEIR_COMPILER_CODEGEN_PLAN_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"
#include "compiler/codegen/weights/packer.h"

namespace weir::codegen {

// Leaves every kernel fused, grouped and scheduled.
void Plan(Graph& graph, const Target& target, int threads, WeightPacker& packer);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PLAN_H_
