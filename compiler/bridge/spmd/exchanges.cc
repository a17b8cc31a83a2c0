#include "compiler/bridge/spmd/exchanges.h"

#include <utility>
#include <vector>

#include "compiler/bridge/spmd/propagation.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"

namespace weir::spmd {
namespace {

using collectives::Exchange;
using collectives::Grid;
using expand::Original;
using hlo::Array;
using hlo::Arrays;
using stablehlo::OpKind;
using Groups = std::vector<Ints>;

constexpr char kExchangeTarget[] = "weir.exchange";
constexpr char kSourcesAttribute[] = "weir.sources";
constexpr char kScattersAttribute[] = "weir.scatters";

// Below this many elements, an all-reduce is quicker in one round, in which everyone gets all.
constexpr int64_t kSmallestTwoRoundReduction = int64_t{1} << 12;

// What the ids of a collective count, by the names of the specification.
enum class Strategy : uint8_t { kReplicas, kPartitions, kReplicasWithAllPartitions, kFlattenedIds };

Strategy StrategyOf(Original& op) {
  const auto channel = op.Get<stablehlo::ChannelHandleAttr>("channel_handle");
  if (!channel || channel.getHandle() <= 0) return Strategy::kReplicas;
  if (op->hasAttr("use_global_device_ids")) return Strategy::kFlattenedIds;
  return llvm::is_contained({OpKind::kAllGather, OpKind::kAllReduce, OpKind::kReduceScatter},
                            op.kind())
             ? Strategy::kReplicasWithAllPartitions
             : Strategy::kPartitions;
}

Groups ListedIds(Original& op, int64_t count) {
  const bool has_pairs = op.kind() == OpKind::kCollectivePermute;
  const auto matrix =
      op.Get<mlir::DenseIntElementsAttr>(has_pairs ? "source_target_pairs" : "replica_groups");
  if (matrix.empty()) return has_pairs ? Groups() : Groups{hlo::AxisRange(0, count)};

  Groups groups(matrix.getType().getDimSize(0));
  for (const auto [position, id] : llvm::enumerate(matrix.getValues<int64_t>())) {
    Require(id < count, "it names device ", id, ", but there are only ", count,
            "; a module states their number in mhlo.num_replicas and mhlo.num_partitions");
    if (id < 0) Unsupported("groups of different sizes are not supported");
    groups[position / matrix.getType().getDimSize(1)].push_back(id);
  }
  return groups;
}

// Each group once for each of `copies`, with device `id * stride + copy * shift` for each id.
Groups Repeated(const Groups& groups, int64_t stride, int64_t copies, int64_t shift) {
  Groups repeated;
  for (const Ints& group : groups) {
    for (int64_t copy = 0; copy < copies; ++copy) {
      Ints& devices = repeated.emplace_back();
      for (const int64_t id : group) devices.push_back(id * stride + copy * shift);
    }
  }
  return repeated;
}

Groups DeviceGroupsOf(Original& op, Grid grid) {
  const Strategy strategy = StrategyOf(op);
  if (strategy == Strategy::kFlattenedIds) return ListedIds(op, grid.size());
  if (strategy == Strategy::kPartitions) {
    return Repeated(ListedIds(op, grid.partitions), 1, grid.replicas, grid.partitions);
  }
  Groups groups = Repeated(ListedIds(op, grid.replicas), grid.partitions, grid.partitions, 1);
  if (strategy == Strategy::kReplicas) return groups;

  Groups merged(groups.size() / grid.partitions);
  for (const auto [i, group] : llvm::enumerate(groups)) {
    llvm::append_range(merged[i / grid.partitions], group);
  }
  return merged;
}

bool HasDynamicRoot(Original& op) { return op->hasAttr("has_dynamic_root"); }

Groups SourcesOf(Original& op, Grid grid) {
  const Groups groups = DeviceGroupsOf(op, grid);
  const bool has_pairs = op.kind() == OpKind::kCollectivePermute;
  const bool has_one_source =
      has_pairs || (op.kind() == OpKind::kCollectiveBroadcast && !HasDynamicRoot(op));
  const Ints none(has_one_source ? 1 : groups.front().size(), Exchange::kNoSource);
  Groups sources(grid.size(), none);
  for (const Ints& group : groups) {
    for (const int64_t device : llvm::drop_begin(group, has_pairs ? 1 : 0)) {
      sources[device] = has_one_source ? Ints{group.front()} : group;
    }
  }

  const bool may_leave_out = has_pairs || op.kind() == OpKind::kCollectiveBroadcast ||
                             op.kind() == OpKind::kCollectiveReduce;
  Require(may_leave_out || !llvm::is_contained(sources, none), "its groups leave out some of the ",
          grid.size(), " devices");
  return sources;
}

class Lowering {
 public:
  Lowering(Original& op, Grid grid)
      : op_(op), sources_(SourcesOf(op, grid)), size_(std::ssize(sources_.front())) {}

  Array Lower(size_t index) {
    const Array x = op_.input(index);
    const DType dtype = op_.dtype(index);
    switch (op_.kind()) {
      case OpKind::kAllGather:
        return Joined(Gather(x), op_.Integer("all_gather_dim"));
      case OpKind::kAllReduce:
        return AllReduce(Convert(x, dtype));
      case OpKind::kAllToAll:
        return Joined(Scatter(x, op_.Integer("split_dimension")), op_.Integer("concat_dimension"));
      case OpKind::kReduceScatter:
        return Reduced(Scatter(Convert(x, dtype), op_.Integer("scatter_dimension")));
      case OpKind::kCollectiveReduce:
        // Only the root needs the result, but the others may have it.
        return Reduced(Gather(Convert(x, dtype)));
      default:
        break;
    }
    const Array pieces = Gather(x);
    if (!HasDynamicRoot(op_)) return Squeeze(pieces, 0);
    return Squeeze(DynamicSliceInDim(pieces, 0, IndexInDim(op_.operands.back(), 0, index), 1), 0);
  }

 private:
  Array Emit(Array x, const hlo::Shape& shape, bool scatters) {
    if (x.elements() == 0) return op_.emitter.Zeros(x.dtype(), shape);

    Ints sources;
    for (const Ints& row : sources_) llvm::append_range(sources, row);
    mlir::Builder builder(op_.getContext());
    const auto type =
        mlir::RankedTensorType::get({std::ssize(sources_), size_}, builder.getI64Type());
    return op_.emitter.Emit(
        OpKind::kCustomCall, {x}, {x.dtype(), shape},
        {builder.getNamedAttr("call_target_name", builder.getStringAttr(kExchangeTarget)),
         builder.getNamedAttr(kSourcesAttribute, mlir::DenseIntElementsAttr::get(type, sources)),
         builder.getNamedAttr(kScattersAttribute, builder.getBoolAttr(scatters))});
  }

  // These two give the sources' pieces along a new first axis.
  Array Gather(Array x) { return Emit(x, x.shape().Inserted(0, size_), /*scatters=*/false); }

  Array Scatter(Array x, int64_t axis) {
    Require(x.dim(axis) % size_ == 0, x, " cannot be split in ", size_);
    const hlo::Shape cut = x.shape().With(axis, x.dim(axis) / size_).Inserted(axis, size_);
    const Array pieces = MoveAxis(Reshape(x, cut), axis, 0);
    return Emit(pieces, pieces.shape(), /*scatters=*/true);
  }

  Array Joined(Array pieces, int64_t axis) const {
    const hlo::Shape piece = pieces.shape().From(1);
    return Reshape(MoveAxis(pieces, 0, axis), piece.With(axis, piece[axis] * size_));
  }

  Array Reduced(Array pieces) {
    Array total = IndexInDim(pieces, 0, 0);
    for (int64_t i = 1; i < size_; ++i) {
      total =
          expand::ApplyElementwise(op_->getRegion(0), {total, IndexInDim(pieces, 0, i)}).front();
    }
    return total;
  }

  // In two rounds a device sends less than twice the tensor, however large its group is.
  Array AllReduce(Array x) {
    const hlo::Dim count = x.elements();
    if (size_ <= 2 || count < kSmallestTwoRoundReduction) return Reduced(Gather(x));

    const Array padded = PadInDim(Flatten(x), 0, 0, 0, CeilDiv(count, size_) * size_ - count);
    const Array totals = Flatten(Gather(Reduced(Scatter(padded, 0))));
    return Reshape(SliceInDim(totals, 0, 0, count), x.shape());
  }

  Original& op_;
  Groups sources_;
  int64_t size_;
};

bool IsCollective(mlir::Operation* op) {
  return llvm::is_contained(
      {OpKind::kAllGather, OpKind::kAllReduce, OpKind::kAllToAll, OpKind::kCollectiveBroadcast,
       OpKind::kCollectivePermute, OpKind::kCollectiveReduce, OpKind::kReduceScatter},
      stablehlo::KindOf(op));
}

}  // namespace

void LowerCollectives(mlir::func::FuncOp function, Grid grid) {
  std::vector<mlir::Operation*> collectives;
  ForEachTensorOp(function, [&](mlir::Operation* op) {
    if (IsExchange(op)) Unsupported("only Weir itself may make this call");
    if (IsCollective(op)) collectives.push_back(op);
  });

  expand::Rewriter rewriter(function);
  for (mlir::Operation* collective : collectives) {
    rewriter.Replace(collective, [&](Original& op) {
      Lowering lowering(op, grid);
      Arrays results;
      while (results.size() < op.results.size()) results.push_back(lowering.Lower(results.size()));
      return results;
    });
  }
}

bool IsExchange(mlir::Operation* op) {
  auto call = llvm::dyn_cast<stablehlo::CustomCallOp>(op);
  return call && call.call_target_name() == kExchangeTarget;
}

Exchange ExchangeOf(mlir::Operation* op) {
  const auto matrix = op->getAttrOfType<mlir::DenseIntElementsAttr>(kSourcesAttribute);
  Exchange exchange = {.sources = Groups(matrix.getType().getDimSize(0)),
                       .scatters = stablehlo::OpView(op).Flag(kScattersAttribute),
                       .shape = ShapeOf(op->getResult(0))};
  for (const auto [position, source] : llvm::enumerate(matrix.getValues<int64_t>())) {
    exchange.sources[position / matrix.getType().getDimSize(1)].push_back(source);
  }
  return exchange;
}

}  // namespace weir::spmd
