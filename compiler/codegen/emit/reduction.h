// Emits reductions and windows: sums and the like, pooling, depthwise convolution.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_REDUCTION_H_
#define WEIR_COMPILER_CODEGEN_EMIT_REDUCTION_H_

#include "compiler/codegen/emit/function_builder.h"
#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

void EmitReduction(FunctionBuilder& function, const Kernel& kernel);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_REDUCTION_H_
