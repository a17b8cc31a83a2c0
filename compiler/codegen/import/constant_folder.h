// Evaluates the ops of a function whose operands are all constants.

#ifndef WEIR_COMPILER_CODEGEN_IMPORT_CONSTANT_FOLDER_H_
#define WEIR_COMPILER_CODEGEN_IMPORT_CONSTANT_FOLDER_H_

#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Operation.h"
#include "runtime/core/tensor.h"

namespace weir::codegen {

// Ops that only rearrange elements are evaluated when a later op needs their
// value and not before, so a transposed weight stays a view of the original.
class ConstantFolder {
 public:
  // Takes note of `op`, which must come after the ops that it uses. Returns its
  // result if it computes a constant that is small, or no larger than its sources.
  std::optional<Tensor> Visit(mlir::Operation* op);

 private:
  struct Known {
    // The most elements among the constants that it is made from.
    int64_t source_size;
    // How many unevaluated ops stand between it and those.
    int depth;
    Tensor value;
  };

  Tensor ValueOf(mlir::Value value);

  llvm::DenseMap<mlir::Value, Known> known_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_IMPORT_CONSTANT_FOLDER_H_
