#ifndef WEIR_COMPILER_CODEGEN_BACKEND_LLVM_DIALECT_LOWERING_H_
#define WEIR_COMPILER_CODEGEN_BACKEND_LLVM_DIALECT_LOWERING_H_

#include <memory>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir {
class LLVMTypeConverter;
}  // namespace mlir

namespace weir::codegen {

// Rewrites kernels into the LLVM dialect in a single conversion, whose patterns
// are built once.
class LlvmDialectLowering {
 public:
  // Loads the dialects that kernels may use into `context`.
  explicit LlvmDialectLowering(mlir::MLIRContext& context);
  ~LlvmDialectLowering();

  // Reports what cannot be lowered as diagnostics.
  mlir::LogicalResult Run(mlir::ModuleOp module) const;

 private:
  std::unique_ptr<mlir::LLVMTypeConverter> types_;
  mlir::FrozenRewritePatternSet patterns_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BACKEND_LLVM_DIALECT_LOWERING_H_
