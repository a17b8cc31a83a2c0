#include "compiler/reference/liveness.h"

#include <algorithm>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Operation.h"

namespace weir::reference {

std::vector<LastUses> FindLastUses(mlir::Block& block) {
  llvm::DenseSet<mlir::Value> seen;
  auto add_unseen = [&](mlir::ValueRange values, llvm::SmallVectorImpl<mlir::Value>& list) {
    for (mlir::Value value : values) {
      if (value.getParentBlock() == &block && seen.insert(value).second) {
        list.push_back(value);
      }
    }
  };

  std::vector<LastUses> all;
  for (mlir::Operation& op : llvm::reverse(block)) {
    LastUses& uses = all.emplace_back();
    add_unseen(op.getResults(), uses.after);
    for (mlir::Region& region : op.getRegions()) {
      region.walk([&](mlir::Operation* inner) { add_unseen(inner->getOperands(), uses.after); });
    }
    add_unseen(op.getOperands(), uses.before);
  }
  std::reverse(all.begin(), all.end());
  return all;
}

}  // namespace weir::reference
