// How the logical devices of a program are arranged.

#ifndef WEIR_RUNTIME_COLLECTIVES_GRID_H_
#define WEIR_RUNTIME_COLLECTIVES_GRID_H_

#include <compare>
#include <cstdint>

#include "runtime/core/status.h"

namespace weir::collectives {

// Device `replica * partitions + partition` holds that part
// of that replica's tensors.
struct Grid {
  // No grid has more devices.
  static constexpr int kMaxDevices = 4096;

  // Throws a Failure unless both are positive, and their product is within the limit.
  static Grid Of(int64_t replicas, int64_t partitions) {
    Require(replicas >= 1 && partitions >= 1 && partitions <= kMaxDevices / replicas,
            "there cannot be ", replicas, " replicas of ", partitions, " partitions: the limit is ",
            kMaxDevices, " devices");
    return {static_cast<int>(replicas), static_cast<int>(partitions)};
  }

  int size() const { return replicas * partitions; }
  bool operator==(const Grid&) const = default;

  int replicas = 1;
  int partitions = 1;
};

struct DeviceId {
  auto operator<=>(const DeviceId&) const = default;

  int replica = 0;
  int partition = 0;
};

}  // namespace weir::collectives

#endif  // WEIR_RUNTIME_COLLECTIVES_GRID_H_
