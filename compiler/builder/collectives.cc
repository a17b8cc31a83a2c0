#include "compiler/builder/collectives.h"

#include <set>

#include "compiler/builder/emitter.h"
#include "compiler/dialect/stablehlo/attributes.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

using Attributes = std::vector<mlir::NamedAttribute>;

constexpr int64_t kDeviceToDevice = 1;

void RequireDistinct(const Ints& ids) {
  const std::set<int64_t> distinct(ids.begin(), ids.end());
  Require(distinct.size() == ids.size() && (ids.empty() || *distinct.begin() >= 0), "the devices ",
          ids, " must be distinct and not negative");
}

Ints Flattened(const DeviceGroups& groups) {
  Ints ids;
  for (const Ints& group : groups.ids) ids.insert(ids.end(), group.begin(), group.end());
  return ids;
}

Attributes MatrixAttributes(Emitter& emitter, llvm::StringRef name, const DeviceGroups& groups,
                            int64_t width) {
  const auto type = mlir::RankedTensorType::get({std::ssize(groups.ids), width},
                                                mlir::IntegerType::get(emitter.context(), 64));
  Attributes attributes = {
      emitter.Attribute(name, mlir::DenseIntElementsAttr::get(type, Flattened(groups)))};
  if (groups.channel > 0) {
    attributes.push_back(emitter.Attribute(
        "channel_handle",
        stablehlo::ChannelHandleAttr::get(emitter.context(), groups.channel, kDeviceToDevice)));
  }
  return attributes;
}

int64_t GroupSize(const DeviceGroups& groups) {
  Require(!groups.ids.empty() && !groups.ids.front().empty(), "a collective needs some devices");
  return std::ssize(groups.ids.front());
}

Attributes GroupAttributes(Emitter& emitter, const DeviceGroups& groups) {
  RequireDistinct(Flattened(groups));
  return MatrixAttributes(emitter, "replica_groups", groups, GroupSize(groups));
}

Attributes GlobalGroupAttributes(Emitter& emitter, const DeviceGroups& groups) {
  Attributes attributes = GroupAttributes(emitter, groups);
  if (groups.channel > 0) {
    attributes.push_back(
        emitter.Attribute("use_global_device_ids", mlir::UnitAttr::get(emitter.context())));
  }
  return attributes;
}

Shape Divided(const Shape& shape, int64_t axis, int64_t parts) {
  Require(shape[axis] % parts == 0, "dimension ", axis, " of ", shape, " cannot be split in ",
          parts);
  return shape.With(axis, shape[axis] / parts);
}

Array EmitReduction(OpKind kind, Array x, const Shape& shape, const Attributes& attributes,
                    const Combiner& combine) {
  Emitter& emitter = Emitter::Of(x);
  const ArrayType scalar = {x.dtype(), {}};
  Body body = emitter.BuildBody(
      {scalar, scalar}, [&](const Arrays& pair) { return Arrays{combine(pair[0], pair[1])}; });
  return emitter.EmitMany(kind, {x}, {{x.dtype(), shape}}, attributes, body).front();
}

}  // namespace

Array AllReduce(Array x, const DeviceGroups& groups, const Combiner& combine) {
  return EmitReduction(OpKind::kAllReduce, x, x.shape(),
                       GlobalGroupAttributes(Emitter::Of(x), groups), combine);
}

Array AllGather(Array x, int64_t axis, const DeviceGroups& groups) {
  Emitter& emitter = Emitter::Of(x);
  Attributes attributes = GlobalGroupAttributes(emitter, groups);
  attributes.push_back(emitter.IntAttribute("all_gather_dim", CanonicalAxis(axis, x.rank())));
  const Shape shape = x.shape().With(axis, x.dim(axis) * GroupSize(groups));
  return emitter.Emit(OpKind::kAllGather, {x}, {x.dtype(), shape}, attributes);
}

Array ReduceScatter(Array x, int64_t axis, const DeviceGroups& groups, const Combiner& combine) {
  Emitter& emitter = Emitter::Of(x);
  Attributes attributes = GlobalGroupAttributes(emitter, groups);
  attributes.push_back(emitter.IntAttribute("scatter_dimension", CanonicalAxis(axis, x.rank())));
  return EmitReduction(OpKind::kReduceScatter, x, Divided(x.shape(), axis, GroupSize(groups)),
                       attributes, combine);
}

Array AllToAll(Array x, int64_t split_axis, int64_t concat_axis, const DeviceGroups& groups) {
  Emitter& emitter = Emitter::Of(x);
  const int64_t parts = GroupSize(groups);
  Attributes attributes = GroupAttributes(emitter, groups);
  attributes.push_back(
      emitter.IntAttribute("split_dimension", CanonicalAxis(split_axis, x.rank())));
  attributes.push_back(
      emitter.IntAttribute("concat_dimension", CanonicalAxis(concat_axis, x.rank())));
  attributes.push_back(emitter.IntAttribute("split_count", parts));

  Shape shape = Divided(x.shape(), split_axis, parts);
  shape[concat_axis] *= parts;
  return emitter.Emit(OpKind::kAllToAll, {x}, {x.dtype(), shape}, attributes);
}

Array CollectivePermute(Array x, const DeviceGroups& pairs) {
  Ints sources;
  Ints targets;
  for (const Ints& pair : pairs.ids) {
    Require(pair.size() == 2, "expected a source and a target, not ", pair);
    sources.push_back(pair[0]);
    targets.push_back(pair[1]);
  }
  RequireDistinct(sources);
  RequireDistinct(targets);

  Emitter& emitter = Emitter::Of(x);
  return emitter.Emit(OpKind::kCollectivePermute, {x}, TypeOf(x),
                      MatrixAttributes(emitter, "source_target_pairs", pairs, /*width=*/2));
}

Array ReplicaId(Builder& builder) {
  return Emitter::Of(builder).Emit(OpKind::kReplicaId, {}, {DType::kUInt32, {}});
}

Array PartitionId(Builder& builder) {
  return Emitter::Of(builder).Emit(OpKind::kPartitionId, {}, {DType::kUInt32, {}});
}

Array ShardingCall(std::string_view target, Array x, std::string_view sharding,
                   const Shape& shape) {
  Emitter& emitter = Emitter::Of(x);
  mlir::Builder builder(emitter.context());
  return emitter.Emit(OpKind::kCustomCall, {x}, {x.dtype(), shape},
                      {emitter.Attribute("call_target_name", builder.getStringAttr(target)),
                       emitter.Attribute(kShardingAttribute, builder.getStringAttr(sharding))});
}

}  // namespace weir::hlo
