// Divides a dependence graph into stages: the graph problem behind
// auto-clustering, apart from MLIR.

#ifndef WEIR_COMPILER_BRIDGE_CLUSTERING_PARTITION_H_
#define WEIR_COMPILER_BRIDGE_CLUSTERING_PARTITION_H_

#include <span>
#include <vector>

namespace weir::clustering {

inline constexpr int kNone = -1;

struct Dependence {
  // An earlier node.
  int node = 0;
  // Whether the two nodes must be in different clusters.
  bool separates = false;
};

struct PartitionNode {
  bool compilable = false;
  // Only nodes of one device share a cluster. kNone goes with any device.
  int device = kNone;
  // The nodes of one bundle share a cluster, or else all stay on the host.
  // Bundles are numbered like nodes; kNone is no bundle.
  int bundle = kNone;
  std::vector<Dependence> dependences;
};

struct Placement {
  // Running the stages in increasing order, and the nodes of each in the order
  // given, respects every dependence. Clusters have odd stages, the host even.
  int stage = 0;
  // Tells apart the clusters of one stage, which are independent.
  int device = kNone;

  bool in_cluster() const { return stage % 2 == 1; }

  friend auto operator<=>(const Placement&, const Placement&) = default;
};

// Places `nodes`, which are in topological order, in as few successive clusters
// as their dependences allow. Bundles aside, a cluster has at most
// `max_cluster_size` nodes. Takes near-linear time.
std::vector<Placement> Partition(std::span<const PartitionNode> nodes, int max_cluster_size);

}  // namespace weir::clustering

#endif  // WEIR_COMPILER_BRIDGE_CLUSTERING_PARTITION_H_
