// Brings every use of a resource or a list into sight of the op that makes it.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTAINERS_EXPOSURE_H_
#define WEIR_COMPILER_TRANSFORMS_CONTAINERS_EXPOSURE_H_

#include <cstdint>

#include "compiler/transforms/rewriting/function_factory.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir {

// Rewrites the functions of one module, one after another.
class Exposer {
 public:
  // `is_handle` tells the types of the values to expose.
  Exposer(mlir::ModuleOp module, bool (*is_handle)(mlir::Type));

  // Calls `rewrite` on each op for which `wanted` holds, which is a function or within one.
  //
  // By then, no handle inside that op passes through an Identity, a call or functional control
  // flow, nor through a region op that leaves it unchanged, except where that would take endless
  // inlining. Afterwards control flow is functional again, unless the op had region ops before.
  // Private functions that are no longer used are erased.
  mlir::LogicalResult Run(llvm::function_ref<bool(mlir::Operation*)> wanted,
                          llvm::function_ref<mlir::LogicalResult(mlir::Operation*)> rewrite);

 private:
  mlir::LogicalResult Rewrite(mlir::Operation* scope,
                              llvm::function_ref<mlir::LogicalResult(mlir::Operation*)> rewrite);
  bool MustOpen(mlir::Operation* op);
  void Open(mlir::Operation* scope);
  void Bypass(mlir::Operation* op) const;

  mlir::ModuleOp module_;
  bool (*is_handle_)(mlir::Type);
  FunctionFactory functions_;
  llvm::DenseMap<mlir::Operation*, int64_t> sizes_;
};

// Whether `scope` is a function that holds an op of one of these types.
bool IsFunctionWith(mlir::Operation* scope, llvm::ArrayRef<llvm::StringRef> op_types);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTAINERS_EXPOSURE_H_
