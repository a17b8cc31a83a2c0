// Emits matrix products and convolutions. A tile of sums stays in registers for
// the whole reduction; each step loads a row of weights and broadcasts one input
// for each row of the tile, straight from where it lies.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_CONTRACTION_H_
#define WEIR_COMPILER_CODEGEN_EMIT_CONTRACTION_H_

#include "compiler/codegen/emit/function_builder.h"
#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

void EmitContraction(FunctionBuilder& function, const Kernel& kernel);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_CONTRACTION_H_
