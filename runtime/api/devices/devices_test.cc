#include <cstdlib>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/api/devices/random_program.h"
#include "runtime/api/session.h"
#include "runtime/api/session_testing.h"

namespace weir::devices {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

// WEIR_SEED_FACTOR=100 makes a longer search.
void ExpectPartitionedEqualsWhole(Engine engine, uint32_t first_seed, uint32_t count) {
  if (const char* factor = std::getenv("WEIR_SEED_FACTOR")) count *= std::stoi(factor);
  uint32_t communicating = 0;
  for (uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
    const RandomProgram program = MakeRandomProgram(seed);
    SCOPED_TRACE(StrCat("seed ", seed, "\n", program.text));
    const auto session = OpenText(program.text, {.threads = 1, .engine = engine});
    std::vector<Tensor> results(program.results.size());
    ASSERT_EQ(session->Run(program.arguments, results).message(), "");
    for (size_t i = 0; i < results.size(); ++i) {
      ASSERT_EQ(results[i].shape(), program.results[i].shape()) << "result " << i;
      ASSERT_EQ(results[i].ToDoubles(), program.results[i].ToDoubles()) << "result " << i;
    }
    communicating += session->statistics().messages_sent > 0 ? 1 : 0;
  }
  EXPECT_GT(communicating, count / 2);
}

TEST(PartitioningTest, InterpretedTilesGiveWhatTheWholeDoes) {
  ExpectPartitionedEqualsWhole(Engine::kReference, 0, 150);
}

TEST(PartitioningTest, CompiledTilesGiveWhatTheWholeDoes) {
  ExpectPartitionedEqualsWhole(Engine::kCompiled, 1'000'000, 2);
}

// A lookup and two layers, whose weights are arguments.
constexpr char kLayers[] = R"(
  func.func @main(%ids: tensor<5xi32>, %table: tensor<129x128xf32>, %up: tensor<128x256xf32>,
                  %down: tensor<256x128xf32>) -> tensor<5x128xf32> {
    %0 = "stablehlo.gather"(%table, %ids) <{slice_sizes = array<i64: 1, 128>,
        dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                              start_index_map = [0], index_vector_dim = 1>}>
        : (tensor<129x128xf32>, tensor<5xi32>) -> tensor<5x128xf32>
    %1 = stablehlo.dot %0, %up : (tensor<5x128xf32>, tensor<128x256xf32>) -> tensor<5x256xf32>
    %2 = stablehlo.tanh %1 : tensor<5x256xf32>
    %3 = stablehlo.dot %2, %down : (tensor<5x256xf32>, tensor<256x128xf32>) -> tensor<5x128xf32>
    return %3 : tensor<5x128xf32>
  })";

SessionStatistics RunLayers(int replicas, int shards) {
  const std::vector<Tensor> inputs = {Tensor::Vector<int32_t>({128, 0, 64, 65, 3}),
                                      Wave({129, 128}), Wave({128, 256}), Wave({256, 128})};
  const Tensor expected = RunForOne(*OpenText(kLayers, {.engine = Engine::kReference}), inputs);
  const auto session =
      OpenText(kLayers, {.engine = Engine::kReference, .replicas = replicas, .shards = shards});
  EXPECT_THAT(RunForOne(*session, inputs).ToDoubles(),
              Pointwise(DoubleNear(1e-3), expected.ToDoubles()));
  return session->statistics();
}

TEST(AutoShardingTest, ReplicasSendNothing) { EXPECT_EQ(RunLayers(3, 1).messages_sent, 0); }

TEST(AutoShardingTest, ShardsSumOnceForALookupAndOnceForTwoLayers) {
  constexpr int64_t kRowBytes = 128 * sizeof(float);
  EXPECT_EQ(RunLayers(1, 2).bytes_sent, kRowBytes * 5 * 2 * 2);
  // Each replica has three of the five rows.
  EXPECT_EQ(RunLayers(2, 2).bytes_sent, kRowBytes * 3 * 4 * 2);
}

// Two replicas of two partitions, in which %own is 10 * replica + partition.
std::string OnFourDevices(std::string_view ops, std::string_view type) {
  return StrCat(R"(
    module attributes {mhlo.num_replicas = 2 : i32, mhlo.num_partitions = 2 : i32} {
      func.func @main() -> )",
                type, R"( {
        %ten = stablehlo.constant dense<10> : tensor<ui32>
        %replica = stablehlo.replica_id : tensor<ui32>
        %partition = stablehlo.partition_id : tensor<ui32>
        %tens = stablehlo.multiply %replica, %ten : tensor<ui32>
        %sum = stablehlo.add %tens, %partition : tensor<ui32>
        %own = stablehlo.reshape %sum : (tensor<ui32>) -> tensor<1xui32>
        )",
                ops, "\n return %result : ", type, "}}");
}

std::vector<int64_t> Gathered(std::string_view attributes, int count) {
  const std::string type = StrCat("tensor<", count, "xui32>");
  const std::string op = StrCat(R"(%result = "stablehlo.all_gather"(%own) {all_gather_dim = 0, )",
                                attributes, "} : (tensor<1xui32>) -> ", type);
  return RunForOne(*OpenText(OnFourDevices(op, type), {.engine = Engine::kReference}), {})
      .ToIntegers();
}

TEST(CollectivesTest, GroupsCountWhatTheSpecificationSays) {
  constexpr char kChannel[] = ", channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>";
  constexpr char kPair[] = "replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>";
  constexpr char kPairs[] = "replica_groups = dense<[[3, 0], [1, 2]]> : tensor<2x2xi64>";
  EXPECT_THAT(Gathered(kPair, 2), ElementsAre(10, 0));
  EXPECT_THAT(Gathered(StrCat(kPair, kChannel), 4), ElementsAre(10, 0, 11, 1));
  EXPECT_THAT(Gathered(StrCat(kPairs, kChannel, ", use_global_device_ids"), 2), ElementsAre(11, 0));
  EXPECT_THAT(Capture([&] { Gathered(kPairs, 2); }).message(), HasSubstr("names device 3"));
}

int64_t FirstDeviceGets(std::string_view ops) {
  const std::string text = OnFourDevices(ops, "tensor<1xui32>");
  return RunForOne(*OpenText(text, {.engine = Engine::kReference}), {}).ToIntegers().front();
}

TEST(CollectivesTest, RootsAndChannelsWork) {
  EXPECT_EQ(FirstDeviceGets(R"(
      %root = stablehlo.constant dense<1> : tensor<1xi32>
      %result = "stablehlo.collective_broadcast"(%own, %root)
          {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, has_dynamic_root}
          : (tensor<1xui32>, tensor<1xi32>) -> tensor<1xui32>)"),
            10);
  constexpr char kRoute[] = R"({channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
                                source_target_pairs = dense<[[1, 0]]> : tensor<1x2xi64>})";
  EXPECT_EQ(FirstDeviceGets(StrCat(R"(
      %token = stablehlo.create_token : !stablehlo.token
      %result, %got = "stablehlo.recv"(%token) )",
                                   kRoute, R"(
          : (!stablehlo.token) -> (tensor<1xui32>, !stablehlo.token)
      %sent = "stablehlo.send"(%own, %got) )",
                                   kRoute, R"(
          : (tensor<1xui32>, !stablehlo.token) -> !stablehlo.token)")),
            1);
}

TEST(CollectivesTest, AFaultOnOneDeviceEndsTheOthersWait) {
  const auto session = OpenText(OnFourDevices(R"(
      check.expect_eq_const %replica, dense<0> : tensor<ui32>
      %result = "stablehlo.collective_broadcast"(%own)
          {replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>}
          : (tensor<1xui32>) -> tensor<1xui32>)",
                                              "tensor<1xui32>"),
                                {.engine = Engine::kReference});
  EXPECT_THAT(session->Run({}).status().message(), HasSubstr("check.expect_eq_const"));
}

TEST(CollectivesTest, RunsAManualComputationOfJax) {
  const auto session = OpenText(R"(
    module {
    sdy.mesh @mesh = <["x"=2]>
    func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
      %0 = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>]
          out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%tile: tensor<2xi32>) {
        %1 = "stablehlo.collective_permute"(%tile) {
            source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>,
            channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}
            : (tensor<2xi32>) -> tensor<2xi32>
        sdy.return %1 : tensor<2xi32>
      } : (tensor<4xi32>) -> tensor<4xi32>
      return %0 : tensor<4xi32>
    }})",
                                {});
  EXPECT_THAT(RunForOne(*session, {Tensor::Vector<int32_t>({1, 2, 3, 4})}).ToIntegers(),
              ElementsAre(0, 0, 1, 2));
}

// Two replicas of two cores. Each takes its tiles in reverse, and the sum passes through the host.
TEST(TpuGraphTest, RunsReplicasWithTilesAndHostOps) {
  const auto session = OpenText(R"(
    module { func.func @main(%a: tensor<1xi32>, %b: tensor<1xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
      %joined = "tf.TPUPartitionedInputV2"(%a, %b)
          {partition_dims = [2], _XlaSharding = "\08\03\1A\01\02\22\02\01\00"}
          : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
      %first = "tf.Identity"(%joined) : (tensor<2xi32>) -> tensor<2xi32>
      "tf.TPUReplicateMetadata"()
          {_tpu_replicate = "c", num_replicas = 2, num_cores_per_replica = 2} : () -> ()
      %x = "tf.TPUReplicatedInput"(%first, %c) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      %tiled = "tf.XlaSharding"(%x) {_tpu_replicate = "c", sharding = "\08\03\1A\01\02\22\02\00\01"}
          : (tensor<2xi32>) -> tensor<2xi32>
      %groups = "tf.Const"() {_tpu_replicate = "c", value = dense<[[0, 1]]> : tensor<1x2xi32>}
          : () -> tensor<1x2xi32>
      %sum = "tf.CrossReplicaSum"(%tiled, %groups) {_tpu_replicate = "c"}
          : (tensor<2xi32>, tensor<1x2xi32>) -> tensor<2xi32>
      %text = "tf.AsString"(%sum) {_tpu_replicate = "c", _xla_outside_compilation = "h"}
          : (tensor<2xi32>) -> tensor<2x!tf_type.string>
      %length = "tf.StringLength"(%text) {_tpu_replicate = "c", _xla_outside_compilation = "h"}
          : (tensor<2x!tf_type.string>) -> tensor<2xi32>
      %own = "tf.Mul"(%length, %tiled) {_tpu_replicate = "c"}
          : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      %all:2 = "tf.TPUReplicatedOutput"(%own) : (tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
      return %all#0 : tensor<2xi32>
    }})",
                                {.engine = Engine::kReference});
  const std::vector<Tensor> inputs = {Tensor::Vector<int32_t>({1}), Tensor::Vector<int32_t>({2}),
                                      Tensor::Vector<int32_t>({8, 99})};
  EXPECT_THAT(RunForOne(*session, inputs).ToIntegers(), ElementsAre(2 * 2, 3 * 1));
  EXPECT_GT(session->statistics().messages_sent, 0);
}

}  // namespace
}  // namespace weir::devices
