#include "compiler/bridge/spmd/sharding_rule.h"

#include "compiler/builder/shape.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "runtime/core/status.h"

namespace weir::spmd {
namespace {

using mlir::Operation;
using stablehlo::OpKind;
using stablehlo::OpView;
using Factor = ShardingRule::Factor;
using Term = ShardingRule::Term;

constexpr Factor kReduced = {.is_reduced = true};

Term WholeTerm(mlir::Value value) {
  return {value, Ints(ShapeOf(value).size(), ShardingRule::kWhole)};
}

// One dimension of an operand or a result.
struct Place {
  Term& term;
  int64_t axis;
};

class RuleBuilder {
 public:
  RuleBuilder(mlir::ValueRange operands, mlir::ValueRange results) {
    for (const mlir::Value value : operands) rule_.operands.push_back(WholeTerm(value));
    for (const mlir::Value value : results) rule_.results.push_back(WholeTerm(value));
  }

  Place In(int operand, int64_t axis) { return {rule_.operands[operand], axis}; }
  Place Out(int64_t axis) { return {rule_.results.front(), axis}; }
  int64_t rank() const { return std::ssize(rule_.results.front().factors); }

  void Tie(llvm::ArrayRef<Place> places, Factor factor = {}) {
    for (const Place& place : places) place.term.factors[place.axis] = std::ssize(rule_.factors);
    rule_.factors.push_back(factor);
  }

  // Ties `axis` of all operands but scalars to `result_axis` of all results, or else reduces it.
  void TieAll(int64_t axis, std::optional<int64_t> result_axis) {
    std::vector<Place> places;
    for (Term& term : rule_.operands) {
      if (!term.factors.empty()) places.push_back({term, axis});
    }
    for (Term& term : rule_.results) {
      if (result_axis) places.push_back({term, *result_axis});
    }
    Tie(places, {.is_reduced = !result_axis});
  }

  // For an op that keeps its axes, and can work on a part of those that pass `test`.
  void TieAxes(llvm::function_ref<bool(int64_t)> test) {
    for (int64_t axis = 0; axis < rank(); ++axis) {
      if (test(axis)) TieAll(axis, axis);
    }
  }

  void TieFirstAxes(int64_t count) {
    TieAxes([&](int64_t axis) { return axis < count; });
  }

  ShardingRule Finish() { return std::move(rule_); }

 private:
  ShardingRule rule_;
};

void Broadcast(stablehlo::BroadcastInDimOp op, RuleBuilder& rule) {
  const Ints from = ShapeOf(op.operand());
  const Ints to = ShapeOf(op.result());
  const llvm::ArrayRef<int64_t> targets = op.broadcast_dimensions();
  for (int64_t axis = 0; axis < rule.rank(); ++axis) {
    const int64_t source = llvm::find(targets, axis) - targets.begin();
    if (source < std::ssize(from) && from[source] == to[axis]) {
      rule.Tie({rule.In(0, source), rule.Out(axis)});
    } else {
      rule.Tie({rule.Out(axis)});
    }
  }
}

void Reduce(stablehlo::ReduceOp op, RuleBuilder& rule) {
  int64_t kept = 0;
  for (int64_t axis = 0; axis < std::ssize(ShapeOf(op.operand())); ++axis) {
    const bool is_reduced = llvm::is_contained(op.dimensions(), axis);
    rule.TieAll(axis, is_reduced ? std::nullopt : std::optional(kept++));
  }
}

void Dot(OpView op, RuleBuilder& rule) {
  const std::array ranks = {std::ssize(ShapeOf(op.operand(0))), std::ssize(ShapeOf(op.operand(1)))};
  std::array<Ints, 2> batch;
  std::array<Ints, 2> contracted = {Ints{ranks[0] - 1}, Ints{0}};
  if (auto general = llvm::dyn_cast<stablehlo::DotGeneralOp>(op.getOperation())) {
    const auto numbers = general.dimension_numbers();
    batch = {numbers.getLhsBatchingDimensions(), numbers.getRhsBatchingDimensions()};
    contracted = {numbers.getLhsContractingDimensions(), numbers.getRhsContractingDimensions()};
  }

  int64_t next = 0;
  for (const auto [lhs, rhs] : llvm::zip_equal(batch[0], batch[1])) {
    rule.Tie({rule.In(0, lhs), rule.In(1, rhs), rule.Out(next++)});
  }
  for (const int side : {0, 1}) {
    for (const int64_t axis :
         hlo::OtherAxes(hlo::JoinAxes(batch[side], contracted[side]), ranks[side])) {
      rule.Tie({rule.In(side, axis), rule.Out(next++)});
    }
  }
  for (const auto [lhs, rhs] : llvm::zip_equal(contracted[0], contracted[1])) {
    rule.Tie({rule.In(0, lhs), rule.In(1, rhs)}, kReduced);
  }
}

void Convolution(stablehlo::ConvolutionOp op, RuleBuilder& rule) {
  const auto axes = op.dimension_numbers();
  for (const auto [window, input, output] : llvm::zip_equal(
           op.window(), axes.getInputSpatialDimensions(), axes.getOutputSpatialDimensions())) {
    if (window.base_dilation == 1) rule.Tie({rule.In(0, input), rule.Out(output)});
  }
  if (op.batch_group_count() > 1) return;

  rule.Tie({rule.In(0, axes.getInputBatchDimension()), rule.Out(axes.getOutputBatchDimension())});
  const Place input = rule.In(0, axes.getInputFeatureDimension());
  const Place filters = rule.In(1, axes.getKernelOutputFeatureDimension());
  const Place output = rule.Out(axes.getOutputFeatureDimension());
  if (op.feature_group_count() > 1) {
    return rule.Tie({input, filters, output}, {.units = op.feature_group_count()});
  }
  rule.Tie({filters, output});
  rule.Tie({input, rule.In(1, axes.getKernelInputFeatureDimension())}, kReduced);
}

void Gather(stablehlo::GatherOp op, RuleBuilder& rule) {
  const auto axes = op.dimension_numbers();
  const Ints shape = ShapeOf(op.operand());
  const Ints batching = axes.getOperandBatchingDims();
  const Ints paired = axes.getStartIndicesBatchingDims();

  const Ints index_axes =
      hlo::OtherAxes({axes.getIndexVectorDim()}, std::ssize(ShapeOf(op.start_indices())));
  for (const auto [index_axis, result_axis] :
       llvm::zip_equal(index_axes, hlo::OtherAxes(axes.getOffsetDims(), rule.rank()))) {
    std::vector<Place> places = {rule.In(1, index_axis), rule.Out(result_axis)};
    const size_t pair = llvm::find(paired, index_axis) - paired.begin();
    if (pair < paired.size()) places.push_back(rule.In(0, batching[pair]));
    rule.Tie(places);
  }

  const Ints spanned =
      hlo::OtherAxes(hlo::JoinAxes(axes.getCollapsedSliceDims(), batching), std::ssize(shape));
  for (const auto [axis, result_axis] : llvm::zip_equal(spanned, axes.getOffsetDims())) {
    if (op.slice_sizes()[axis] == shape[axis]) rule.Tie({rule.In(0, axis), rule.Out(result_axis)});
  }
  // Each partition looks up the rows that it has, and the results are added.
  for (const int64_t axis : axes.getStartIndexMap()) {
    if (op.slice_sizes()[axis] == 1 && shape[axis] > 1) rule.Tie({rule.In(0, axis)}, kReduced);
  }
}

bool IsPointwise(const stablehlo::WindowDimension& window) {
  return window.size == 1 && window.stride == 1 && window.padding_low == 0 &&
         window.padding_high == 0;
}

bool WorksElementByElement(Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  const bool combines_replicas =
      (kind == OpKind::kAllReduce || kind == OpKind::kCollectivePermute) &&
      op->getNumOperands() == 1 && !op->hasAttr("channel_handle");
  return stablehlo::IsElementwise(kind) || kind == OpKind::kMap || combines_replicas ||
         (kind >= OpKind::kChloAcos && kind <= OpKind::kChloZeta);
}

// For the ops whose results have the axes of their operands, or at least the first of them.
void TieLikeAxes(OpView op, RuleBuilder& rule) {
  const auto same_size = [&](mlir::Value part) {
    return [part, whole = ShapeOf(op.operand())](int64_t axis) {
      return ShapeOf(part)[axis] == whole[axis];
    };
  };
  const auto other_than = [](Ints axes) {
    return [axes](int64_t axis) { return !llvm::is_contained(axes, axis); };
  };
  switch (stablehlo::KindOf(op)) {
    case OpKind::kIota:
    case OpKind::kSlice:
      return rule.TieFirstAxes(rule.rank());
    case OpKind::kBitcastConvert:
      return rule.TieFirstAxes(std::ssize(ShapeOf(op.operand())));
    case OpKind::kChloTopK:
      return rule.TieFirstAxes(rule.rank() - 1);
    case OpKind::kCholesky:
    case OpKind::kTriangularSolve:
      return rule.TieFirstAxes(rule.rank() - 2);
    case OpKind::kFft:
      return rule.TieFirstAxes(rule.rank() - std::ssize(op.Integers("fft_length")));
    case OpKind::kConcatenate:
      return rule.TieAxes(other_than({op.Integer("dimension")}));
    case OpKind::kSort:
      return rule.TieAxes(other_than({stablehlo::SortOp(op).dimension()}));
    case OpKind::kReverse:
      return rule.TieAxes(other_than(op.Integers("dimensions")));
    case OpKind::kDynamicSlice:
      return rule.TieAxes(same_size(op.result()));
    case OpKind::kDynamicUpdateSlice:
      return rule.TieAxes(same_size(op.operand(1)));
    case OpKind::kPad:
      return rule.TieAxes([&](int64_t axis) { return op.Integers("interior_padding")[axis] == 0; });
    case OpKind::kReduceWindow:
      return rule.TieAxes(
          [&](int64_t axis) { return stablehlo::WindowOf(op)[axis].base_dilation == 1; });
    case OpKind::kSelectAndScatter:
      return rule.TieAxes([&](int64_t axis) { return IsPointwise(stablehlo::WindowOf(op)[axis]); });
    default:
      if (WorksElementByElement(op)) rule.TieFirstAxes(rule.rank());
  }
}

void TieDimensions(Operation* op, RuleBuilder& rule) {
  switch (stablehlo::KindOf(op)) {
    case OpKind::kBroadcastInDim:
      return Broadcast(stablehlo::BroadcastInDimOp(op), rule);
    case OpKind::kConvolution:
      return Convolution(stablehlo::ConvolutionOp(op), rule);
    case OpKind::kDot:
    case OpKind::kDotGeneral:
      return Dot(OpView(op), rule);
    case OpKind::kGather:
      return Gather(stablehlo::GatherOp(op), rule);
    case OpKind::kReduce:
      return Reduce(stablehlo::ReduceOp(op), rule);
    case OpKind::kReshape:
      for (const ReshapeGroup& group :
           ReshapeGroups(ShapeOf(op->getOperand(0)), ShapeOf(op->getResult(0)))) {
        rule.TieAll(group.from_begin, group.to_begin);
      }
      return;
    case OpKind::kTranspose:
      for (const auto [axis, source] : llvm::enumerate(stablehlo::TransposeOp(op).permutation())) {
        rule.TieAll(source, axis);
      }
      return;
    default:
      return TieLikeAxes(OpView(op), rule);
  }
}

bool IsEmpty(mlir::Value value) { return llvm::is_contained(ShapeOf(value), 0); }

ShardingRule RuleOfCarried(mlir::OpResult result) {
  Operation* op = result.getOwner();
  const unsigned index = result.getResultNumber();
  std::vector<mlir::Value> sources;
  std::vector<mlir::Value> carriers = {result};
  if (auto loop = llvm::dyn_cast<stablehlo::WhileOp>(op)) {
    sources = {op->getOperand(index), loop.body().front().back().getOperand(index)};
    carriers = {result, loop.cond().getArgument(index), loop.body().getArgument(index)};
  } else {
    for (mlir::Region& branch : op->getRegions()) {
      sources.push_back(branch.front().back().getOperand(index));
    }
  }
  RuleBuilder rule(sources, carriers);
  rule.TieFirstAxes(rule.rank());
  return rule.Finish();
}

}  // namespace

Tiling Term::TilingUnder(const Tiling& splits) const {
  Tiling tiling;
  for (const int64_t factor : factors)
    tiling.push_back(factor == kWhole ? Split() : splits[factor]);
  return tiling;
}

Ints ShapeOf(mlir::Value value) {
  const auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
  if (!type || !type.hasStaticShape()) {
    Unsupported("only tensors whose shapes are known before the run can be put on several devices");
  }
  return type.getShape();
}

ShardingRule RuleOf(Operation* op) {
  RuleBuilder rule(op->getOperands(), op->getResults());
  if (llvm::none_of(op->getOperands(), IsEmpty) && llvm::none_of(op->getResults(), IsEmpty)) {
    TieDimensions(op, rule);
  }
  return rule.Finish();
}

std::vector<ShardingRule> RulesOf(Operation* op) {
  if (!llvm::isa<stablehlo::WhileOp, stablehlo::IfOp, stablehlo::CaseOp>(op)) return {RuleOf(op)};

  std::vector<ShardingRule> rules;
  for (const mlir::OpResult result : op->getResults()) rules.push_back(RuleOfCarried(result));
  return rules;
}

std::vector<ReshapeGroup> ReshapeGroups(const Ints& from, const Ints& to) {
  std::vector<ReshapeGroup> groups;
  for (int64_t i = 0, j = 0; i < std::ssize(from);) {
    if (from[i] == 1) {
      ++i;
    } else if (to[j] == 1) {
      ++j;
    } else {
      const int64_t from_begin = i;
      const int64_t to_begin = j;
      for (int64_t taken = from[i++], given = to[j++]; taken != given;) {
        if (taken < given) {
          taken *= from[i++];
        } else {
          given *= to[j++];
        }
      }
      groups.push_back({from_begin, i, to_begin, j});
    }
  }
  return groups;
}

}  // namespace weir::spmd
