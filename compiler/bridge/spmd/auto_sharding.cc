#include "compiler/bridge/spmd/auto_sharding.h"

#include <optional>
#include <tuple>

#include "compiler/bridge/spmd/propagation.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "runtime/core/tensor.h"

namespace weir::spmd {
namespace {

using mlir::Operation;
using stablehlo::OpKind;
using Term = ShardingRule::Term;

Split SplitBy(int parts, int stride, int partitions) {
  if (parts == 1) return {};
  Split split = {.parts = parts};
  for (int partition = 0; partition < partitions; ++partition) {
    split.part_of.push_back(partition / stride % parts);
  }
  return split;
}

int64_t SizeOf(const Term& term) { return ElementCount(ShapeOf(term.value)); }

class Chooser {
 public:
  Chooser(const AutoSharding& request, Tilings& tilings)
      : request_(request),
        tilings_(tilings),
        batch_split_(SplitBy(request.batch_parts, request.weight_parts, tilings.partitions())),
        weight_split_(SplitBy(request.weight_parts, 1, tilings.partitions())) {}

  void Run() {
    for (const mlir::Value argument : tilings_.function().getArguments()) VisitArgument(argument);
    if (weight_split_.cuts())
      ForEachTensorOp(tilings_.function(), [&](Operation* op) { Visit(op); });
  }

 private:
  void VisitArgument(mlir::Value argument) {
    const Ints shape = ShapeOf(argument);
    if (shape.empty() || shape.front() != request_.batch_size) {
      weights_.insert(argument);
    } else if (batch_split_.cuts() && shape.front() > 1) {
      Tiling tiling(shape.size());
      tiling.front() = batch_split_;
      tilings_.Pin(argument, tiling);
    }
  }

  void Visit(Operation* op) {
    const OpKind kind = stablehlo::KindOf(op);
    const bool contracts = llvm::is_contained(
        {OpKind::kDot, OpKind::kDotGeneral, OpKind::kConvolution, OpKind::kGather}, kind);
    // A loop may take each layer's weights from a stack of them.
    const mlir::ValueRange sources =
        kind == OpKind::kDynamicSlice ? op->getOperands().take_front() : op->getOperands();
    if (!contracts && llvm::all_of(sources, [&](mlir::Value x) { return weights_.contains(x); })) {
      weights_.insert_range(op->getResults());
    }

    for (const ShardingRule& rule : RulesOf(op)) {
      if (contracts) ShardWeight(rule, /*is_lookup=*/kind == OpKind::kGather);
      tilings_.SpreadForward(rule);
    }
  }

  void ShardWeight(const ShardingRule& rule, bool is_lookup) {
    const auto weighs = [&](int side) {
      return weights_.contains(rule.operands[side].value) ? SizeOf(rule.operands[side]) : 0;
    };
    const int side = is_lookup || weighs(0) > weighs(1) ? 0 : 1;
    const Term& weight = rule.operands[side];
    if (weighs(side) < kSmallestShardedWeight || Cuts(tilings_.Of(weight.value))) return;

    std::optional<size_t> axis = is_lookup ? std::nullopt : AxisToMatch(rule, side);
    if (!axis) axis = BestAxis(rule, weight, /*prefers_reduced=*/is_lookup);
    if (!axis) return;
    Tiling tiling(weight.factors.size());
    tiling[*axis] = weight_split_;
    tilings_.Pin(weight.value, tiling);
  }

  // The weight's axis along which its input is cut already, if it pays to leave that so.
  std::optional<size_t> AxisToMatch(const ShardingRule& rule, int side) const {
    const Term& input = rule.operands[1 - side];
    const Ints& factors = rule.operands[side].factors;
    const bool sums_little = input.value.hasOneUse() && SizeOf(rule.results[0]) <= SizeOf(input);
    for (const auto& [factor, split] : llvm::zip_equal(input.factors, tilings_.Of(input.value))) {
      const size_t axis = llvm::find(factors, factor) - factors.begin();
      if (split == weight_split_ && factor != ShardingRule::kWhole && axis < factors.size() &&
          rule.factors[factor].Admits(split) && (sums_little || !rule.factors[factor].is_reduced)) {
        return axis;
      }
    }
    return std::nullopt;
  }

  // Even parts need no padded copy, and those of an earlier axis lie closer together in the file.
  std::optional<size_t> BestAxis(const ShardingRule& rule, const Term& weight,
                                 bool prefers_reduced) const {
    const Ints shape = ShapeOf(weight.value);
    const auto merit = [&](size_t axis) {
      return std::tuple(rule.factors[weight.factors[axis]].is_reduced == prefers_reduced,
                        shape[axis] % weight_split_.parts == 0);
    };
    std::optional<size_t> best;
    for (const auto [axis, factor] : llvm::enumerate(weight.factors)) {
      if (factor != ShardingRule::kWhole && rule.factors[factor].Admits(weight_split_) &&
          shape[axis] >= weight_split_.parts && (!best || merit(axis) > merit(*best))) {
        best = axis;
      }
    }
    return best;
  }

  const AutoSharding& request_;
  Tilings& tilings_;
  Split batch_split_;
  Split weight_split_;
  // The values that do not depend on a batch.
  llvm::DenseSet<mlir::Value> weights_;
};

}  // namespace

void ChooseShardings(const AutoSharding& request, Tilings& tilings) {
  Chooser(request, tilings).Run();
}

}  // namespace weir::spmd
