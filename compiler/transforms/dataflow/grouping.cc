#include "compiler/transforms/dataflow/grouping.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/transforms/rewriting/dependency_order.h"
#include "llvm/ADT/IntEqClasses.h"

namespace weir {
namespace {

// The members, renumbered from 0, with only the edges between them.
struct Level {
  // Whether the edge may lie within one If. One that starts at a Merge has left it.
  bool IsInternal(int from, int to) const {
    return selectors[from].first && selectors[from] == selectors[to] && !is_result[from];
  }

  int size() const { return static_cast<int>(selectors.size()); }

  std::vector<Selector> selectors;
  std::vector<bool> is_result;
  Dependencies dependencies;
};

Level MakeLevel(llvm::ArrayRef<GuardedNode> nodes, llvm::ArrayRef<int> members,
                const Guard* guard) {
  Level level;
  for (const int member : members) {
    const GuardedNode& node = nodes[member];
    const bool is_result = node.placed == guard && node.choices.size() > 1;
    level.is_result.push_back(is_result);
    if (node.placed != guard) {
      level.selectors.push_back(node.placed->AtDepth(guard->depth + 1)->selector);
    } else {
      level.selectors.push_back(is_result ? node.selector : Selector());
    }

    auto& dependencies = level.dependencies.emplace_back();
    for (const int dependency : node.dependencies) {
      const int* found = llvm::lower_bound(members, dependency);
      if (found != members.end() && *found == dependency) {
        dependencies.push_back(static_cast<int>(found - members.begin()));
      }
    }
  }
  return level;
}

// Each labelling gives a node the number of the first node of its group.

// Keeps together whatever is connected, which recovers the conditions as they were written.
std::vector<int> LabelByConnection(const Level& level) {
  llvm::IntEqClasses classes(level.size());
  for (int node = 0; node < level.size(); ++node) {
    for (const int dependency : level.dependencies[node]) {
      if (level.IsInternal(dependency, node)) classes.join(dependency, node);
    }
  }
  std::vector<int> labels(level.size());
  for (int node = 0; node < level.size(); ++node) {
    labels[node] = static_cast<int>(classes.findLeader(node));
  }
  return labels;
}

// Groups by how many conditions must have ended before a node can run. Every edge that leaves a
// group raises that number, so there is no cycle.
std::vector<int> LabelByStage(const Level& level) {
  std::vector<int> stages(level.size());
  std::vector<int> labels(level.size());
  llvm::DenseMap<std::pair<Selector, int>, int> firsts;
  for (int node = 0; node < level.size(); ++node) {
    for (const int dependency : level.dependencies[node]) {
      const bool leaves = level.selectors[dependency].first && !level.IsInternal(dependency, node);
      stages[node] = std::max(stages[node], stages[dependency] + (leaves ? 1 : 0));
    }
    const Selector selector = level.selectors[node];
    labels[node] =
        selector.first ? firsts.try_emplace({selector, stages[node]}, node).first->second : node;
  }
  return labels;
}

// Absent if the groups would wait for one another.
std::optional<std::vector<NodeGroup>> OrderGroups(const Level& level, llvm::ArrayRef<int> members,
                                                  const std::vector<int>& labels) {
  std::vector<NodeGroup> groups(level.size());
  Dependencies dependencies(level.size());
  for (int node = 0; node < level.size(); ++node) {
    const int label = labels[node];
    groups[label].selector = level.selectors[node];
    groups[label].members.push_back(members[node]);
    for (const int dependency : level.dependencies[node]) {
      if (labels[dependency] != label || !level.IsInternal(dependency, node)) {
        dependencies[label].push_back(labels[dependency]);
      }
    }
  }

  const std::vector<int> order = DependencyOrder(dependencies);
  if (order.size() != groups.size()) return std::nullopt;
  std::vector<NodeGroup> ordered;
  for (const int label : order) {
    if (!groups[label].members.empty()) ordered.push_back(std::move(groups[label]));
  }
  return ordered;
}

}  // namespace

std::vector<NodeGroup> GroupNodes(llvm::ArrayRef<GuardedNode> nodes, llvm::ArrayRef<int> members,
                                  const Guard* guard) {
  const Level level = MakeLevel(nodes, members, guard);
  if (auto groups = OrderGroups(level, members, LabelByConnection(level))) {
    return *std::move(groups);
  }

  // The gradient of a condition uses both its result and the values inside it.
  return OrderGroups(level, members, LabelByStage(level)).value_or(std::vector<NodeGroup>());
}

}  // namespace weir
