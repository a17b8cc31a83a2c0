#include "compiler/transforms/rewriting/dependency_order.h"

#include <functional>
#include <queue>

namespace weir {

std::vector<int> DependencyOrder(const Dependencies& dependencies) {
  const int count = static_cast<int>(dependencies.size());
  Dependencies dependents(count);
  std::vector<size_t> waiting_for(count);
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (int node = 0; node < count; ++node) {
    for (const int dependency : dependencies[node]) dependents[dependency].push_back(node);
    waiting_for[node] = dependencies[node].size();
    if (waiting_for[node] == 0) ready.push(node);
  }

  std::vector<int> order;
  order.reserve(count);
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const int dependent : dependents[order.back()]) {
      if (--waiting_for[dependent] == 0) ready.push(dependent);
    }
  }
  return order;
}

}  // namespace weir
