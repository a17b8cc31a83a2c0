// When a tensor of a dataflow graph is alive: which way certain Switch nodes must have gone.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_GUARD_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_GUARD_H_

#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Value.h"

namespace weir {

// The value that some Switch nodes test, and how many ways they can go.
using Selector = std::pair<mlir::Value, unsigned>;

// "`parent` holds, and `selector` chooses `branch`." The guard that always holds has depth 0 and no
// parent. The one that never holds is the null pointer, which every function here accepts.
struct Guard {
  // The guard at that depth on the way to this one.
  const Guard* AtDepth(int wanted) const;

  // The branch that this guard needs `wanted` to choose, if it cares.
  std::optional<unsigned> BranchOf(Selector wanted) const;

  const Guard* parent = nullptr;
  Selector selector;
  unsigned branch = 0;
  int depth = 0;
};

// Owns guards. Two that state the same choices in the same order are the same pointer.
class Guards {
 public:
  const Guard* always() const { return &always_; }

  const Guard* With(const Guard* guard, Selector selector, unsigned branch);
  const Guard* Without(const Guard* guard, Selector selector);
  const Guard* Both(const Guard* a, const Guard* b);

  // Whether they state the same choices, in any order.
  bool Equivalent(const Guard* a, const Guard* b);

 private:
  const Guard* Extend(const Guard* guard, const Guard* choices, Selector except);

  Guard always_;
  llvm::DenseMap<std::tuple<const Guard*, Selector, unsigned>, std::unique_ptr<Guard>> guards_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_GUARD_H_
