// Which ops of a block must stay in order because of their side effects.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_EFFECT_ORDER_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_EFFECT_ORDER_H_

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace weir {

// Takes a block's ops one by one, in program order. Reads of a variable may pass one another, and
// so may any uses of variables that are known to differ. All other effects keep their order.
class EffectOrder {
 public:
  // The earlier ops that `op` must wait for, leaving out most that those wait for already.
  llvm::SmallVector<mlir::Operation*> Add(mlir::Operation* op);

 private:
  // Since the last op of unknown effects.
  struct History {
    mlir::Operation* write = nullptr;
    llvm::SmallVector<mlir::Operation*> reads_since;
  };

  llvm::SmallVector<mlir::Operation*> AddUnknown(mlir::Operation* op);

  mlir::Operation* last_unknown_ = nullptr;
  llvm::MapVector<mlir::Attribute, History> variables_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_EFFECT_ORDER_H_
