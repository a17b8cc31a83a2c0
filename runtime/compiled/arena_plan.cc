#include "runtime/compiled/arena_plan.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

namespace weir {
namespace {

// The free stretches of an endless address space.
class Gaps {
 public:
  int64_t Take(int64_t bytes) {
    auto gap = std::ranges::find_if(ends_, [&](auto g) { return g.second - g.first >= bytes; });
    const auto [start, end] = *gap;
    ends_.erase(gap);
    if (start + bytes < end) ends_[start + bytes] = end;
    return start;
  }

  void Release(int64_t start, int64_t bytes) {
    int64_t end = start + bytes;
    if (auto after = ends_.extract(end)) end = after.mapped();
    auto next = ends_.lower_bound(start);
    if (next != ends_.begin() && std::prev(next)->second == start) start = std::prev(next)->first;
    ends_[start] = end;
  }

 private:
  std::map<int64_t, int64_t> ends_ = {{0, std::numeric_limits<int64_t>::max()}};
};

}  // namespace

ArenaPlan PlanArena(std::span<const LiveRange> ranges) {
  // At each time, births come before deaths.
  std::vector<std::tuple<int, bool, size_t>> events;
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (ranges[i].bytes == 0) continue;
    events.emplace_back(ranges[i].first, false, i);
    events.emplace_back(ranges[i].last, true, i);
  }
  std::ranges::sort(events);

  ArenaPlan plan{std::vector<int64_t>(ranges.size())};
  Gaps gaps;
  for (auto [time, dies, i] : events) {
    if (dies) {
      gaps.Release(plan.offsets[i], ranges[i].bytes);
    } else {
      plan.offsets[i] = gaps.Take(ranges[i].bytes);
      plan.bytes = std::max(plan.bytes, plan.offsets[i] + ranges[i].bytes);
    }
  }
  return plan;
}

}  // namespace weir
