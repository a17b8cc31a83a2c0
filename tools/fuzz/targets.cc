#include "tools/fuzz/targets.h"

#include <sys/resource.h>

#include "tools/fuzz/data_targets.h"
#include "tools/fuzz/example_target.h"
#include "tools/fuzz/model_targets.h"

namespace weir::fuzz {

std::vector<Target> AllTargets() {
  std::vector<Target> targets = {ExampleTarget()};
  for (const auto group : {DataTargets(), ModelTargets()}) {
    targets.insert(targets.end(), group.begin(), group.end());
  }
  return targets;
}

void LimitTensorSize() {
  // The system ignores this limit, but Weir holds each of its allocations to it.
  constexpr rlim_t kLargestTensorBytes = 4 << 20;
  const rlimit limit = {kLargestTensorBytes, kLargestTensorBytes};
  setrlimit(RLIMIT_RSS, &limit);
}

}  // namespace weir::fuzz
