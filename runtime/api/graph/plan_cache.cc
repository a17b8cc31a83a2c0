#include "runtime/api/graph/plan_cache.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace weir::graph {
namespace {

// A plan that is made more often than this freezes nothing, or a program that changes its variables
// one by one would import for each.
constexpr int kMaxFreezes = 3;

}  // namespace

struct PlanCache::Entry {
  // Guarded by the cache's mutex.
  int64_t last_lookup = 0;

  std::mutex mutex;
  std::shared_ptr<Plan> plan;
  int imports = 0;
};

std::shared_ptr<PlanCache::Entry> PlanCache::EntryFor(const std::string& key) {
  // Closing a plan may wait for its compiler, so that happens after the lock is given up.
  std::shared_ptr<Entry> evicted;
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Entry>& entry = entries_[key];
  if (entry == nullptr) entry = std::make_shared<Entry>();
  entry->last_lookup = ++lookups_;

  if (entries_.size() > kMaxPlans) {
    const auto oldest = std::ranges::min_element(
        entries_, {}, [](const auto& named) { return named.second->last_lookup; });
    evicted = std::move(oldest->second);
    entries_.erase(oldest);
  }
  return entry;
}

std::shared_ptr<Plan> PlanCache::Find(const std::string& key,
                                      const std::function<PlanRequest()>& describe) {
  const std::shared_ptr<Entry> entry = EntryFor(key);
  const std::scoped_lock entry_lock(entry->mutex);
  std::vector<std::string> changed;
  if (entry->plan != nullptr) {
    changed = entry->plan->ChangedVariables();
    if (changed.empty()) return entry->plan;
  }

  std::set<std::string> changing;
  {
    const std::scoped_lock lock(mutex_);
    changing_.insert(changed.begin(), changed.end());
    changing = changing_;
    ++imports_;
  }
  const bool freezes = entry->imports++ < kMaxFreezes;
  entry->plan = nullptr;
  entry->plan = std::make_shared<Plan>(describe(), workspace_, [&](const std::string& variable) {
    return freezes && !changing.contains(variable);
  });
  return entry->plan;
}

void PlanCache::Clear() {
  const std::scoped_lock lock(mutex_);
  entries_.clear();
}

int64_t PlanCache::imports() const {
  const std::scoped_lock lock(mutex_);
  return imports_;
}

}  // namespace weir::graph
