#include "compiler/bridge/spmd/partitioner.h"

#include <utility>

#include "compiler/bridge/spmd/tile_computation.h"
#include "compiler/builder/symbols.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"
#include "compiler/support/tensor_attribute.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::spmd {
namespace {

using hlo::Array;
using hlo::Arrays;
using mlir::Operation;
using mlir::Value;
using stablehlo::OpKind;

Tiling Whole(Value value) { return Tiling(ShapeOf(value).size()); }

bool IsCallOf(Operation* op, llvm::StringRef target) {
  auto call = llvm::dyn_cast<stablehlo::CustomCallOp>(op);
  return call && call.call_target_name() == target;
}

// A manual tensor differs between partitions, so no sharding describes it.
void RequireNoManualResult(mlir::func::FuncOp function) {
  llvm::DenseSet<Value> manual;
  const auto uses_manual = [&](Operation* op) {
    return llvm::any_of(op->getOperands(), [&](Value x) { return manual.contains(x); });
  };
  function.walk([&](Operation* op) {
    if (IsCallOf(op, hlo::kShardToFullTarget)) return;
    if (IsCallOf(op, hlo::kFullToShardTarget) || uses_manual(op)) {
      manual.insert_range((op->getNextNode() != nullptr ? op : op->getParentOp())->getResults());
    }
  });
  if (uses_manual(&function.front().back())) {
    Unsupported("a manually sharded tensor must become whole again before the host can use it");
  }
}

class Partitioner {
 public:
  Partitioner(const Tilings& tilings, collectives::Grid grid)
      : tilings_(tilings),
        emitter_(tilings.function().getContext(), symbols_),
        resharder_(emitter_, grid) {}

  PartitionedProgram Run() {
    mlir::Region& body = tilings_.function().getBody();
    PartitionedProgram program;
    Arrays arguments;
    for (const Value argument : body.getArguments()) {
      arguments.push_back(emitter_.AddArgument(TileType(argument, tilings_.Of(argument))));
      program.argument_shardings.push_back(ShardingOf(argument));
    }
    const mlir::ValueRange results = body.front().back().getOperands();
    for (const Value result : results) {
      program.result_shardings.push_back(ShardingOf(result));
      program.result_shapes.push_back(ShapeOf(result));
    }
    program.module = emitter_.Finish(EmitRegion(body, arguments, body.getArguments(), results));
    program.main = emitter_.main();
    return program;
  }

 private:
  Sharding ShardingOf(Value value) const {
    return spmd::ShardingOf(tilings_.Of(value), tilings_.partitions());
  }

  // The arguments have the tilings of `like_arguments`, and the results get those of
  // `like_results`.
  Arrays EmitRegion(mlir::Region& region, const Arrays& arguments, mlir::ValueRange like_arguments,
                    mlir::ValueRange like_results) {
    const size_t outer_count = made_.size();
    for (const auto [argument, array, like] :
         llvm::zip_equal(region.getArguments(), arguments, like_arguments)) {
      Define(argument, {array, ShapeOf(argument), tilings_.Of(like)});
    }
    for (Operation& op : region.front().without_terminator()) {
      emitter_.set_node({op.getLoc(), [] { return std::string(); }});
      expand::AtSiteOf(&op, [&] { EmitOp(&op); });
    }
    const Arrays results = AsFor(region.front().back().getOperands(), like_results);

    // What was resharded in the region is not visible after it.
    for (; made_.size() > outer_count; made_.pop_back()) tiles_[made_.back()].pop_back();
    return results;
  }

  void Define(Value value, Tile tile) {
    tiles_[value].push_back(std::move(tile));
    made_.push_back(value);
  }

  // `value` with that tiling. Each is made once, and locally if some form of the value is whole.
  Tile As(Value value, const Tiling& tiling) {
    const Tile* source = &tiles_[value].front();
    for (const Tile& known : tiles_[value]) {
      if (known.tiling == tiling) return known;
      if (!Cuts(known.tiling)) source = &known;
    }
    auto constant = value.getDefiningOp<stablehlo::ConstantOp>();
    const std::optional<Tensor> splat = constant ? SplatValue(constant.value()) : std::nullopt;
    const Array array = splat
                            ? BroadcastTo(emitter_.Constant(*splat), TileType(value, tiling).shape)
                            : resharder_.Reshard(*source, tiling);
    Define(value, {array, source->shape, tiling});
    return tiles_[value].back();
  }

  Arrays AsFor(mlir::ValueRange values, mlir::ValueRange likes) {
    Arrays arrays;
    for (const auto [value, like] : llvm::zip_equal(values, likes)) {
      arrays.push_back(As(value, tilings_.Of(like)).array);
    }
    return arrays;
  }

  void DefineResults(Operation* op, const Arrays& arrays) {
    for (const auto [result, array] : llvm::zip_equal(op->getResults(), arrays)) {
      Define(result, {array, ShapeOf(result), tilings_.Of(result)});
    }
  }

  void EmitOp(Operation* op) {
    const OpKind kind = stablehlo::KindOf(op);
    if (kind == OpKind::kOther) Unsupported("it cannot run on several devices");
    if (kind == OpKind::kWhile) return DefineResults(op, EmitLoop(stablehlo::WhileOp(op)));
    if (kind == OpKind::kIf || kind == OpKind::kCase) return DefineResults(op, EmitBranches(op));

    if (IsCallOf(op, hlo::kFullToShardTarget) || IsCallOf(op, hlo::kShardToFullTarget)) {
      return DefineResults(op, {EmitManualBorder(stablehlo::CustomCallOp(op))});
    }
    EmitByRule(op);
  }

  Arrays EmitLoop(stablehlo::WhileOp loop) {
    const mlir::ValueRange state = loop->getResults();
    const mlir::ValueRange proceed = loop.cond().front().back().getOperands();
    return hlo::While(
        AsFor(loop->getOperands(), state),
        [&](const Arrays& now) { return EmitRegion(loop.cond(), now, state, proceed).front(); },
        [&](const Arrays& now) { return EmitRegion(loop.body(), now, state, state); });
  }

  Arrays EmitBranches(Operation* op) {
    std::vector<hlo::Branch> branches;
    for (mlir::Region& region : op->getRegions()) {
      branches.emplace_back([&] { return EmitRegion(region, {}, {}, op->getResults()); });
    }
    const Array selector = As(op->getOperand(0), {}).array;
    return llvm::isa<stablehlo::IfOp>(op) ? hlo::If(selector, branches[0], branches[1])
                                          : hlo::Case(selector, branches);
  }

  // Between the two calls the program is written for one partition, and each of its tensors counts
  // as whole. So a tile just changes its role.
  Array EmitManualBorder(stablehlo::CustomCallOp call) {
    Require(call->getNumOperands() == 1 && call->getNumResults() == 1, "expected one tensor");
    const bool enters = call.call_target_name() == hlo::kFullToShardTarget;
    Tile tile = As(call.operand(), enters ? tilings_.Of(call.operand()) : Whole(call.operand()));
    const hlo::ArrayType type = TileType(call.result(), tilings_.Of(call.result()));
    Require(tile.array.dtype() == type.dtype && tile.array.shape() == type.shape,
            "its sharding gives tiles of ", type.dtype, type.shape, ", not ", tile.array);
    for (int64_t axis = 0; axis < tile.array.rank(); ++axis) {
      tile.array = resharder_.MaskPadding(tile, axis, ScalarLike(tile.array, 0));
    }
    return tile.array;
  }

  void EmitByRule(Operation* op) {
    const ShardingRule rule = RuleOf(op);
    TileComputation computation = {.op = op, .rule = rule, .splits = tilings_.ChooseSplits(rule)};
    for (const ShardingRule::Term& term : rule.operands) {
      computation.operands.push_back(As(term.value, term.TilingUnder(computation.splits)));
    }
    if (op->getNumResults() > 0) computation.wanted = tilings_.Of(op->getResult(0));
    llvm::SetVector<Value> captured;
    mlir::getUsedValuesDefinedAbove(op->getRegions(), captured);
    for (const Value value : captured) {
      computation.captures.map(value, As(value, Whole(value)).array.record().value);
    }

    // An annotation is a conversion that changes nothing.
    const bool copies = stablehlo::KindOf(op) == OpKind::kConvert &&
                        op->getOperand(0).getType() == op->getResult(0).getType();
    const std::vector<Tile> tiles =
        copies ? computation.operands : ComputeTiles(std::move(computation), emitter_, resharder_);
    for (const auto& [result, tile] : llvm::zip_equal(op->getResults(), tiles))
      Define(result, tile);
  }

  const Tilings& tilings_;
  hlo::ExampleSymbols symbols_;
  hlo::Emitter emitter_;
  Resharder resharder_;
  // The forms in which each value is at hand, the first as it was computed. A value is resharded
  // only when a user needs that.
  llvm::DenseMap<Value, std::vector<Tile>> tiles_;
  // The value of each of those forms, in the order in which they were made.
  std::vector<Value> made_;
};

}  // namespace

PartitionedProgram Partition(const Tilings& tilings, collectives::Grid grid) {
  RequireNoManualResult(tilings.function());
  return Partitioner(tilings, grid).Run();
}

}  // namespace weir::spmd
