// Chooses shardings for a program that has none.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_AUTO_SHARDING_H_
#define WEIR_COMPILER_BRIDGE_SPMD_AUTO_SHARDING_H_

#include <cstdint>

namespace weir::spmd {

class Tilings;

// Partition p has part p / weight_parts of the batch, and part p % weight_parts of the weights.
struct AutoSharding {
  int batch_parts = 1;
  int weight_parts = 1;
  // An argument whose first dimension has this size is a batch.
  int64_t batch_size = 0;
};

// A weight with fewer elements stays whole.
inline constexpr int64_t kSmallestShardedWeight = int64_t{1} << 14;

// Pins the batches, and the large weights of products, convolutions and lookups. A weight is cut
// along its outputs, unless its input is already cut to match and has no other use: so a pair of
// layers needs one all-reduce. `tilings` must have batch_parts * weight_parts partitions.
void ChooseShardings(const AutoSharding& request, Tilings& tilings);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_AUTO_SHARDING_H_
