// Keeps the plans of a workspace, and makes one again when a variable that it froze has changed.

#ifndef WEIR_RUNTIME_API_GRAPH_PLAN_CACHE_H_
#define WEIR_RUNTIME_API_GRAPH_PLAN_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "runtime/api/graph/plan.h"
#include "runtime/api/graph/workspace.h"

namespace weir::graph {

// Safe for concurrent use.
class PlanCache {
 public:
  // Beyond this, the least recently used plan goes.
  static constexpr size_t kMaxPlans = 256;

  explicit PlanCache(Workspace& workspace) : workspace_(workspace) {}

  // Calls `describe` only if there is no good plan for `key`. Throws a Failure.
  std::shared_ptr<Plan> Find(const std::string& key, const std::function<PlanRequest()>& describe);

  void Clear();

  // How many plans it has made.
  int64_t imports() const;

 private:
  struct Entry;

  std::shared_ptr<Entry> EntryFor(const std::string& key);

  Workspace& workspace_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
  // The variables that have changed under some plan, and are not frozen again.
  std::set<std::string> changing_;
  int64_t lookups_ = 0;
  int64_t imports_ = 0;
};

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_PLAN_CACHE_H_
