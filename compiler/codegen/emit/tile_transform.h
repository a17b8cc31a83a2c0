// Emits the transforms before and after the products of Winograd's convolution.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_TILE_TRANSFORM_H_
#define WEIR_COMPILER_CODEGEN_EMIT_TILE_TRANSFORM_H_

#include "compiler/codegen/emit/function_builder.h"
#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

void EmitTileTransform(FunctionBuilder& function, const Kernel& kernel);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_TILE_TRANSFORM_H_
