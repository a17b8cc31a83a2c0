// Decides which of the nodes under one guard go into the same If, and in what order all of them
// run.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_GROUPING_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_GROUPING_H_

#include <vector>

#include "compiler/transforms/dataflow/liveness.h"

namespace weir {

// One node that runs whenever the guard holds, or all those that make up one If or Case.
struct NodeGroup {
  Selector selector;  // Null for a lone node.
  llvm::SmallVector<int, 1> members;
};

// Groups the `members` of `nodes`, which are in topological order and placed at or under `guard`.
// The groups, and the members of each, come back in topological order too.
std::vector<NodeGroup> GroupNodes(llvm::ArrayRef<GuardedNode> nodes, llvm::ArrayRef<int> members,
                                  const Guard* guard);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_GROUPING_H_
