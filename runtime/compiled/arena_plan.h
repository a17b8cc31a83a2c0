// Places buffers in one block of memory so that no two that are live together overlap.

#ifndef WEIR_RUNTIME_COMPILED_ARENA_PLAN_H_
#define WEIR_RUNTIME_COMPILED_ARENA_PLAN_H_

#include <cstdint>
#include <span>
#include <vector>

namespace weir {

// Both ends are inclusive.
struct LiveRange {
  int64_t bytes;
  int first;
  int last;
};

struct ArenaPlan {
  std::vector<int64_t> offsets;
  int64_t bytes = 0;
};

// Takes the lowest gap that fits, which keeps a run's memory compact and so in cache.
ArenaPlan PlanArena(std::span<const LiveRange> ranges);

}  // namespace weir

#endif  // WEIR_RUNTIME_COMPILED_ARENA_PLAN_H_
