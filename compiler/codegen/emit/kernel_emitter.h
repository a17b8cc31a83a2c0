// Turns a scheduled kernel into a function of the vector, scf, arith and LLVM dialects.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_KERNEL_EMITTER_H_
#define WEIR_COMPILER_CODEGEN_EMIT_KERNEL_EMITTER_H_

#include "compiler/codegen/graph/kernel.h"
#include "compiler/codegen/target/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::codegen {

// Adds a KernelFunction to `module`. The kernel's buffers must be numbered as its operands.
void EmitKernel(mlir::ModuleOp module, llvm::StringRef name, const Kernel& kernel,
                const Target& target);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_KERNEL_EMITTER_H_
