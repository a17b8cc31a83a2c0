// Topological sorting, without recursion.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_DEPENDENCY_ORDER_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_DEPENDENCY_ORDER_H_

#include <vector>

#include "llvm/ADT/SmallVector.h"

namespace weir {

// For each node, the nodes that must come before it.
using Dependencies = std::vector<llvm::SmallVector<int, 2>>;

// The nodes in an order that respects `dependencies` and otherwise stays close to that of their
// numbers. A node that is on a cycle, or depends on one, is left out.
std::vector<int> DependencyOrder(const Dependencies& dependencies);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_DEPENDENCY_ORDER_H_
