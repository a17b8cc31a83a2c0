// Emits the loops over a kernel's tasks and over its parallel and serial axes.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_LOOP_NEST_H_
#define WEIR_COMPILER_CODEGEN_EMIT_LOOP_NEST_H_

#include <vector>

#include "compiler/codegen/emit/body_emitter.h"

namespace weir::codegen {

// The points that one iteration handles together, as the axes' unrolling asks.
using Tile = std::vector<Point>;

// Calls `emit` once for each shape of tile: whole ones, and those left at the edges.
void EmitLoopNest(FunctionBuilder& function, BodyEmitter& bodies, const Kernel& kernel,
                  llvm::function_ref<void(const Tile&)> emit);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_LOOP_NEST_H_
