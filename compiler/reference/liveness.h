// When the values of a block are no longer needed.

#ifndef WEIR_COMPILER_REFERENCE_LIVENESS_H_
#define WEIR_COMPILER_REFERENCE_LIVENESS_H_

#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/Value.h"

namespace weir::reference {

// Values of the op's own block that nothing after the op uses.
struct LastUses {
  // Operands, which can be let go before the op runs.
  llvm::SmallVector<mlir::Value, 2> before;
  // Those that its regions use, and its unused results.
  llvm::SmallVector<mlir::Value, 0> after;
};

// One entry for each op of `block`.
std::vector<LastUses> FindLastUses(mlir::Block& block);

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_LIVENESS_H_
