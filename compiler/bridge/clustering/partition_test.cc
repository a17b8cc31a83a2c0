#include "compiler/bridge/clustering/partition.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

#include "compiler/bridge/clustering/device_info_cache.h"

namespace weir::clustering {
namespace {

using ::testing::ElementsAre;

constexpr int kNoLimit = 1000;

PartitionNode Compiled(std::vector<Dependence> dependences = {}, int bundle = kNone) {
  return {.compilable = true, .bundle = bundle, .dependences = std::move(dependences)};
}

PartitionNode Host(std::vector<Dependence> dependences = {}) {
  return {.dependences = std::move(dependences)};
}

std::vector<int> Stages(const std::vector<PartitionNode>& nodes, int limit = kNoLimit) {
  std::vector<int> stages;
  for (const Placement& placement : Partition(nodes, limit)) stages.push_back(placement.stage);
  return stages;
}

TEST(PartitionTest, PathThroughTheHostSplitsACluster) {
  EXPECT_THAT(Stages({Compiled(), Host({{0}}), Compiled({{0}, {1}})}), ElementsAre(1, 2, 3));
}

TEST(PartitionTest, NodeJoinsItsOnlyUsers) {
  EXPECT_THAT(Stages({Compiled(), Host({{0}}), Compiled(), Compiled({{1}, {2}})}),
              ElementsAre(1, 2, 3, 3));
}

TEST(PartitionTest, SeparatingDependenceSplitsACluster) {
  EXPECT_THAT(Stages({Compiled(), Compiled({{0, true}})}), ElementsAre(1, 3));
}

TEST(PartitionTest, BundleWaitsForItsLastNode) {
  EXPECT_THAT(Stages({Compiled({}, 0), Compiled(), Host({{1}}), Compiled({{0}, {2}}, 0)}),
              ElementsAre(3, 1, 2, 3));
}

TEST(PartitionTest, BundleWithAPathThroughTheHostStaysThere) {
  EXPECT_THAT(Stages({Compiled({}, 0), Host({{0}}), Compiled({{0}, {1}}, 0)}),
              ElementsAre(0, 0, 0));
}

TEST(PartitionTest, LongChainIsCutIntoFullClusters) {
  std::vector<PartitionNode> chain = {Compiled()};
  for (int index = 1; index < 10 * kNoLimit; ++index) chain.push_back(Compiled({{index - 1}}));
  std::map<int, int> sizes;
  for (const int stage : Stages(chain)) ++sizes[stage];
  EXPECT_EQ(sizes.size(), 10);
  for (const auto& [stage, size] : sizes) EXPECT_EQ(size, kNoLimit);
}

std::vector<PartitionNode> RandomGraph(std::mt19937& random) {
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  std::vector<PartitionNode> nodes(40);
  for (int index = 0; index < std::ssize(nodes); ++index) {
    nodes[index].compilable = below(5) > 0;
    nodes[index].device = below(4) == 0 ? below(2) : kNone;
    nodes[index].bundle = below(5) == 0 ? below(4) : kNone;
    for (int count = index == 0 ? 0 : below(3); count > 0; --count) {
      nodes[index].dependences.push_back({below(index), below(10) == 0});
    }
  }
  return nodes;
}

TEST(PartitionTest, RandomGraphsKeepEveryRule) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<PartitionNode> nodes = RandomGraph(random);
    const std::vector<Placement> placements = Partition(nodes, 6);
    std::map<int, Placement> bundles;
    for (size_t index = 0; index < nodes.size(); ++index) {
      const PartitionNode& node = nodes[index];
      const Placement here = placements[index];
      if (here.in_cluster()) {
        ASSERT_TRUE(node.compilable && (node.device == kNone || node.device == here.device));
      }
      if (node.bundle != kNone) {
        const Placement first = bundles.try_emplace(node.bundle, here).first->second;
        ASSERT_TRUE(first == here || (!first.in_cluster() && !here.in_cluster()));
      }
      for (const auto [source, separates] : node.dependences) {
        const bool may_share = !separates || !here.in_cluster();
        ASSERT_TRUE(placements[source].stage < here.stage ||
                    (placements[source] == here && may_share));
      }
    }
  }
}

TEST(DeviceInfoCacheTest, SpellingsOfOneDeviceAgree) {
  DeviceInfoCache devices;
  EXPECT_EQ(devices.Find("/cpu:0"), devices.Find("/job:localhost/replica:0/task:0/device:CPU:0"));
  EXPECT_EQ(devices.Find("/cpu:0"), devices.Find("/device:CPU:*"));
  EXPECT_NE(devices.Find("/cpu:0"), devices.Find("/job:worker/cpu:0"));
  EXPECT_NE(devices.Find("/gpu:0"), devices.Find("/gpu:1"));
  EXPECT_EQ(devices.Find(""), std::nullopt);
  EXPECT_EQ(devices.Find("nonsense"), std::nullopt);
}

TEST(DeviceInfoCacheTest, AbsentDeviceStandsForTheFirstAvailable) {
  DeviceInfoCache devices({"/cpu:0", "/cpu:1"});
  EXPECT_EQ(devices.Find("/gpu:0"), devices.Find("/cpu:0"));
  EXPECT_NE(devices.Find("/cpu:1"), devices.Find("/cpu:0"));
}

}  // namespace
}  // namespace weir::clustering
