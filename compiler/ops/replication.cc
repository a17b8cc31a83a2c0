// Ops of computations that run on several devices: shardings, and collectives among replicas.

#include <string>
#include <vector>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/builder/collectives.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/collectives/replicated_call.h"

namespace weir::ops {
namespace {

Sharding ShardingIn(const Lowering& op, std::string_view attribute) {
  return ParseSharding(op.Attr<std::string>(attribute)).value();
}

Array Annotate(Array x, const Sharding& sharding) {
  Require(!sharding.tiled() || std::ssize(sharding.tiles()) == x.rank(), "the sharding ", sharding,
          " does not fit ", x);
  return hlo::ShardingCall(hlo::kShardingTarget, x, ToString(sharding), x.shape());
}

Array LowerSharding(Lowering& op) {
  // TensorFlow's Python sets both, but only the second when it changes a sharding afterwards.
  const bool is_changed = !op.Attr<std::string>("_XlaSharding").empty();
  return Annotate(op.Input(0), ShardingIn(op, is_changed ? "_XlaSharding" : "sharding"));
}

Sharding ManualShardingOf(const Lowering& op) {
  if (op.Attr<int64_t>("dim") >= 0) Unsupported("only all dimensions at once can be manual");
  return ShardingIn(op, "manual_sharding");
}

Array LowerFullToShard(Lowering& op) {
  const Sharding sharding = ManualShardingOf(op);
  const Array x = Annotate(op.Input(0), sharding);
  return hlo::ShardingCall(hlo::kFullToShardTarget, x, ToString(Sharding::Manual()),
                           sharding.TileShape(x.shape().values()));
}

Array LowerShardToFull(Lowering& op) {
  const auto& shape = op.Attr<PartialShape>("full_shape");
  Require(shape.fully_known(), "full_shape must be known, but is ", shape);
  return hlo::ShardingCall(hlo::kShardToFullTarget, Annotate(op.Input(0), Sharding::Manual()),
                           ToString(ManualShardingOf(op)), shape.dims.value_or(Ints()));
}

// How the `count` tensors of a partitioned input or output make up a whole of this rank.
Sharding PartitioningOf(const Lowering& op, int64_t rank, int64_t count) {
  Sharding sharding = ShardingIn(op, "_XlaSharding");
  const auto& parts = op.Attr<Ints>("partition_dims");
  if (!sharding.tiled() && ElementCount(parts) > 1) {
    Require(count % ElementCount(parts) == 0, count, " tensors cannot be the tiles of ", parts);
    sharding = Sharding::Tiled(parts, hlo::AxisRange(0, count), count / ElementCount(parts));
  }
  Require(!sharding.tiled() ||
              (std::ssize(sharding.tiles()) == rank && std::ssize(sharding.devices()) == count &&
               sharding.device_limit() == count),
          "the sharding ", sharding, " does not fit ", count, " tensors of rank ", rank);
  return sharding;
}

Array LowerPartitionedInput(Lowering& op) {
  Arrays inputs = op.InputList(0);
  if (op.Attr<bool>("is_packed")) {
    const int64_t cores = std::max(ShardingIn(op, "_XlaSharding").device_limit(),
                                   ElementCount(op.Attr<Ints>("partition_dims")));
    Require(cores >= 1 && cores <= Sharding::kMaxDevices, "there cannot be ", cores, " partitions");
    inputs.assign(cores, Array(inputs.front()));
  }
  const Sharding sharding = PartitioningOf(op, inputs.front().rank(), std::ssize(inputs));
  if (!sharding.tiled()) return inputs.front();

  Arrays tiles;
  for (size_t i = 0; i < inputs.size(); i += sharding.copies()) {
    tiles.push_back(inputs[sharding.devices()[i]]);
  }
  for (int64_t axis = tiles.front().rank() - 1; axis >= 0; --axis) {
    Arrays joined;
    for (auto first = tiles.begin(); first != tiles.end(); first += sharding.tiles()[axis]) {
      joined.push_back(hlo::Concatenate(Arrays(first, first + sharding.tiles()[axis]), axis));
    }
    tiles = joined;
  }
  return tiles.front();
}

Arrays LowerPartitionedOutput(Lowering& op) {
  const Array x = op.Input(0);
  const Sharding sharding = PartitioningOf(op, x.rank(), op.num_outputs());
  Arrays tiles(op.num_outputs(), x);
  for (int64_t core = 0; core < std::ssize(tiles); ++core) {
    const Ints place = sharding.tiled() ? sharding.TileOf(core).value_or(Ints()) : Ints();
    for (int64_t axis = 0; axis < std::ssize(place); ++axis) {
      Require(x.dim(axis) % sharding.tiles()[axis] == 0, x, " has no equal tiles by ", sharding);
      const Dim size = x.dim(axis) / sharding.tiles()[axis];
      tiles[core] = SliceInDim(tiles[core], axis, size * place[axis], size * (place[axis] + 1));
    }
  }
  return tiles;
}

hlo::DeviceGroups GroupsOf(const Lowering& op) {
  const int64_t width = op.InputOfRank(1, 2).dim(1).value();
  const Ints ids = op.InputInts(1);
  hlo::DeviceGroups groups;
  for (auto first = ids.begin(); first != ids.end(); first += width) {
    groups.ids.emplace_back(first, first + width);
  }
  return groups;
}

hlo::Combiner CombinerOf(const Lowering& op) {
  const auto& name = op.Attr<std::string>("reduce_op");
  if (name == "Min") return hlo::Minimum;
  if (name == "Max") return hlo::Maximum;
  return name == "Mul" ? hlo::Mul : hlo::Add;
}

Array FinishReduction(const Lowering& op, Array total) {
  return op.Attr<std::string>("reduce_op") == "Mean" ? total / op.Input(1).dim(1) : total;
}

// Only conversion to StableHLO comes here. Each replica picks its own arguments from those of all,
// and in the end has the results of all.
Arrays LowerReplicatedCall(Lowering& op) {
  const Arrays inputs = op.InputList(0);
  const auto replicas = op.Attr<int64_t>(collectives::kReplicasAttribute);
  Require(replicas <= Sharding::kMaxDevices, "there cannot be ", replicas, " replicas");
  const size_t count = inputs.size() / replicas;
  std::vector<Lowered> arguments;
  for (size_t i = 0; i < count; ++i) {
    Arrays choices;
    for (size_t at = i; at < inputs.size(); at += count) choices.push_back(inputs[at]);
    const bool is_shared =
        std::ranges::all_of(choices, [&](Array x) { return x.IsSameAs(inputs[i]); });
    arguments.push_back({.array = is_shared ? inputs[i]
                                            : Squeeze(DynamicSliceInDim(hlo::Stack(choices, 0), 0,
                                                                        ReplicaId(op.builder()), 1),
                                                      0)});
  }

  Arrays stacks;
  const auto& function = op.Attr<std::string>(collectives::kFunctionAttribute);
  for (const Lowered& result : op.functions().Call(function, arguments)) {
    const Array own = ExpandDims(result.array, 0);
    stacks.push_back(replicas == 1 ? own : AllGather(own, 0, {{hlo::AxisRange(0, replicas)}}));
  }
  Arrays results;
  for (int64_t replica = 0; replica < replicas; ++replica) {
    for (const Array stack : stacks) results.push_back(IndexInDim(stack, 0, replica));
  }
  return results;
}

void RegisterShardings(OpTable& table) {
  table.Add("XlaSharding")
      .In("input: T")
      .Out("output: T")
      .Attr("T: type, sharding: string = '', _XlaSharding: string = ''")
      .Attr("unspecified_dims: list(int) = []")
      .Shape(SameAsInput)
      .Lower(LowerSharding);

  const auto add_border = [&](std::string_view name) -> OpDef& {
    return table.Add(name)
        .In("input: T")
        .Out("output: T")
        .Attr("T: type, manual_sharding: string, dim: int = -1, unspecified_dims: list(int) = []")
        .Stateful();
  };
  add_border("XlaSpmdFullToShardShape").Lower(LowerFullToShard);
  add_border("XlaSpmdShardToFullShape").Attr("full_shape: shape").Lower(LowerShardToFull);

  table.Add("TPUPartitionedInputV2")
      .In("inputs: N * T")
      .Out("output: T")
      .Attr("N: int >= 1, T: type, partition_dims: list(int), is_packed: bool = false")
      .Attr("_XlaSharding: string = ''")
      .Lower(LowerPartitionedInput);
  table.Add("TPUPartitionedOutputV2")
      .In("inputs: T")
      .Out("output: num_splits * T")
      .Attr("T: type, num_splits: int >= 1, partition_dims: list(int), _XlaSharding: string = ''")
      .Lower(LowerPartitionedOutput);
}

// All are stateful, so that none is folded and every replica performs them in one order.
void RegisterCollectives(OpTable& table) {
  const auto add = [&](std::string_view name) -> OpDef& {
    return table.Add(name)
        .In("input: T, group_assignment: int32")
        .Out("output: T")
        .ShapeLike("group_assignment")
        .Stateful();
  };
  constexpr char kReduction[] = "T: real, reduce_op: {'Min', 'Max', 'Mul', 'Add', 'Mean'}";

  add("CrossReplicaSum").Attr("T: real").Shape(SameAsInput).Lower([](Lowering& op) {
    return AllReduce(op.Input(0), GroupsOf(op), hlo::Add);
  });
  add("XlaAllReduce")
      .Attr(kReduction)
      .Attr("mode: {'CrossReplica', 'CrossReplicaAndPartition'}")
      .Shape(SameAsInput)
      .Lower([](Lowering& op) {
        if (op.Attr<std::string>("mode") != "CrossReplica")
          Unsupported("its mode is not supported");
        return FinishReduction(op, AllReduce(op.Input(0), GroupsOf(op), CombinerOf(op)));
      });
  add("XlaReduceScatter")
      .In("scatter_dimension: int32")
      .Attr(kReduction)
      .ShapeLike("scatter_dimension")
      .Lower([](Lowering& op) {
        return FinishReduction(
            op, ReduceScatter(op.Input(0), op.InputInt(2), GroupsOf(op), CombinerOf(op)));
      });
  add("AllToAll")
      .Attr("T: {numeric, bool}, concat_dimension: int, split_dimension: int, split_count: int")
      .Lower([](Lowering& op) {
        Require(op.InputOfRank(1, 2).dim(1) == op.Attr<int64_t>("split_count"),
                "split_count must be the size of a group");
        return AllToAll(op.Input(0), op.Attr<int64_t>("split_dimension"),
                        op.Attr<int64_t>("concat_dimension"), GroupsOf(op));
      });
  table.Add("CollectivePermute")
      .In("input: T, source_target_pairs: int32")
      .Out("output: T")
      .Attr("T: numeric")
      .ShapeLike("source_target_pairs")
      .Stateful()
      .Shape(SameAsInput)
      .Lower([](Lowering& op) { return CollectivePermute(op.Input(0), GroupsOf(op)); });
  table.Add("XlaReplicaId")
      .Out("id: int32")
      .Stateful()
      .Shape(ScalarOutputs)
      .Lower([](Lowering& op) { return Convert(ReplicaId(op.builder()), DType::kInt32); });
}

}  // namespace

void RegisterReplicationOps(OpTable& table) {
  RegisterShardings(table);
  RegisterCollectives(table);
  table.Add(collectives::kReplicatedCallOp)
      .In("args: Tin")
      .Out("results: Tout")
      .Attr("Tin: list(type) >= 0, Tout: list(type) >= 0, function: func")
      .Attr("num_replicas: int >= 1, num_partitions: int >= 1, is_inlined: bool = false")
      .Stateful()
      .Shape([](ShapeInference&) {})
      .Lower(LowerReplicatedCall)
      .LowerIf(
          [](const Attributes& node) { return node.Get<bool>(collectives::kInlinedAttribute); })
      .Kernel(WEIR_KERNEL(MakeReplicatedCall));
}

}  // namespace weir::ops
