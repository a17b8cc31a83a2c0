// Cuts a lowered cluster short, to see what it has computed by a given node.

#ifndef WEIR_COMPILER_DRIVER_CLUSTER_PREFIXES_H_
#define WEIR_COMPILER_DRIVER_CLUSTER_PREFIXES_H_

#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/lowered_cluster.h"

namespace weir::driver {

// A step is a stretch of ops that come from one node. `cluster` must outlive this object.
class ClusterPrefixes {
 public:
  explicit ClusterPrefixes(const LoweredCluster& cluster);

  int steps() const { return static_cast<int>(last_ops_.size()); }

  // "node 'dense/MatMul' (stablehlo.dot_general)".
  std::string SiteOf(int step) const;

  // A cluster of the same arguments that ends with `step`. Its results are all that the later
  // steps, or the caller, would read.
  std::unique_ptr<LoweredCluster> Through(int step) const;

  std::unique_ptr<LoweredCluster> Whole() const;

 private:
  const LoweredCluster& cluster_;
  std::vector<mlir::Operation*> last_ops_;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_CLUSTER_PREFIXES_H_
