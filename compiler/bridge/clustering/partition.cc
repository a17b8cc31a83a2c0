// Each node takes the earliest stage that its dependences allow. An edge never
// leads to an earlier stage, and a path that leaves a cluster reaches a later
// one, so no cycle can form and none has to be searched for.

#include "compiler/bridge/clustering/partition.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace weir::clustering {
namespace {

// From one stage of clusters to the next, over the host's.
constexpr int kNextCluster = 2;

// A bundle that is still split after this many attempts to gather it has a path
// between two of its nodes that leaves the cluster.
constexpr int kGatheringRounds = 4;

// Bounds the work: bundles that are split even now all go to the host.
constexpr int kLastRound = 16;

class Partitioner {
 public:
  Partitioner(std::span<const PartitionNode> nodes, int max_cluster_size)
      : nodes_(nodes),
        max_cluster_size_(max_cluster_size),
        placements_(nodes.size()),
        bundles_(nodes.size()) {}

  std::vector<Placement> Run() && {
    InspectBundles();
    PlaceEarly();
    for (int round = 1; MendSplitBundles(round); ++round) PlaceEarly();
    SinkTowardUsers();
    return std::move(placements_);
  }

 private:
  struct Bundle {
    bool compilable = true;
    int device = kNone;
    int earliest_stage = 0;
  };

  void InspectBundles() {
    for (const PartitionNode& node : nodes_) {
      if (default_device_ == kNone) default_device_ = node.device;
      if (node.bundle == kNone) continue;

      Bundle& bundle = bundles_[node.bundle];
      if (bundle.device == kNone) bundle.device = node.device;
      const bool agrees = node.device == kNone || node.device == bundle.device;
      bundle.compilable = bundle.compilable && node.compilable && agrees;
    }
  }

  bool IsCompilable(const PartitionNode& node) const {
    if (node.bundle == kNone) return node.compilable;
    return bundles_[node.bundle].compilable;
  }

  // A node without a device follows the last cluster that it depends on.
  int ChooseDevice(const PartitionNode& node) const {
    if (node.bundle != kNone) {
      const int device = bundles_[node.bundle].device;
      return device == kNone ? default_device_ : device;
    }
    if (node.device != kNone) return node.device;

    Placement last = {.stage = 0, .device = default_device_};
    for (const Dependence& dependence : node.dependences) {
      const Placement& source = placements_[dependence.node];
      if (source.in_cluster() && source.stage > last.stage) last = source;
    }
    return last.device;
  }

  Placement PlaceOnHost(const PartitionNode& node) const {
    int stage = 0;
    for (const Dependence& dependence : node.dependences) {
      stage = std::max(stage, placements_[dependence.node].stage);
    }
    return {.stage = stage + stage % 2};
  }

  Placement PlaceInCluster(const PartitionNode& node) {
    Placement placement = {.stage = 1, .device = ChooseDevice(node)};
    for (const Dependence& dependence : node.dependences) {
      const Placement& source = placements_[dependence.node];
      int stage = source.stage + 1;
      if (source.in_cluster()) {
        const bool joins = !dependence.separates && source.device == placement.device;
        stage = joins ? source.stage : source.stage + kNextCluster;
      }
      placement.stage = std::max(placement.stage, stage);
    }

    if (node.bundle != kNone) {
      placement.stage = std::max(placement.stage, bundles_[node.bundle].earliest_stage);
      return placement;
    }
    while (sizes_[placement] >= max_cluster_size_) {
      placement.stage += kNextCluster;
    }
    ++sizes_[placement];
    return placement;
  }

  void PlaceEarly() {
    sizes_.clear();
    for (size_t index = 0; index < nodes_.size(); ++index) {
      const PartitionNode& node = nodes_[index];
      placements_[index] = IsCompilable(node) ? PlaceInCluster(node) : PlaceOnHost(node);
    }
  }

  // Returns whether any bundle was split, so that the nodes need placing again.
  bool MendSplitBundles(int round) {
    std::map<int, std::pair<int, int>> stage_ranges;
    for (size_t index = 0; index < nodes_.size(); ++index) {
      const PartitionNode& node = nodes_[index];
      if (node.bundle == kNone || !IsCompilable(node)) continue;

      const int stage = placements_[index].stage;
      auto& [first, last] = stage_ranges.try_emplace(node.bundle, stage, stage).first->second;
      first = std::min(first, stage);
      last = std::max(last, stage);
    }

    bool any_split = false;
    for (const auto& [number, range] : stage_ranges) {
      Bundle& bundle = bundles_[number];
      const bool split = range.first != range.second;
      any_split = any_split || split;
      bundle.earliest_stage = range.second;
      if (split && round % kGatheringRounds == 0) bundle.compilable = false;
    }
    if (any_split && round % kGatheringRounds == 0) {
      for (Bundle& bundle : bundles_) {
        bundle.earliest_stage = 0;
        if (round == kLastRound) bundle.compilable = false;
      }
    }
    return any_split;
  }

  // Moves each node whose users all sit in one later cluster into it. That
  // empties many early clusters, and leaves fewer tensors to be handed over.
  void SinkTowardUsers() {
    constexpr Placement kScattered = {.stage = 0};
    std::vector<std::optional<Placement>> users(nodes_.size());
    for (size_t index = nodes_.size(); index-- > 0;) {
      const PartitionNode& node = nodes_[index];
      Placement& placement = placements_[index];
      const Placement target = users[index].value_or(kScattered);
      if (MayMove(node, placement, target)) {
        --sizes_[placement];
        ++sizes_[target];
        placement = target;
      }

      for (const Dependence& dependence : node.dependences) {
        std::optional<Placement>& user = users[dependence.node];
        const bool alike = user.value_or(placement) == placement;
        user = alike && !dependence.separates ? placement : kScattered;
      }
    }
  }

  bool MayMove(const PartitionNode& node, Placement from, Placement to) {
    return from.in_cluster() && to.in_cluster() && from != to && node.bundle == kNone &&
           (node.device == kNone || node.device == to.device) && sizes_[to] < max_cluster_size_;
  }

  std::span<const PartitionNode> nodes_;
  int max_cluster_size_;
  int default_device_ = kNone;
  std::vector<Placement> placements_;
  std::vector<Bundle> bundles_;
  std::map<Placement, int> sizes_;
};

}  // namespace

std::vector<Placement> Partition(std::span<const PartitionNode> nodes, int max_cluster_size) {
  return Partitioner(nodes, std::max(max_cluster_size, 1)).Run();
}

}  // namespace weir::clustering
