#include "compiler/bridge/spmd/propagation.h"

#include <set>
#include <utility>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/builder/collectives.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"

namespace weir::spmd {
namespace {

using mlir::Operation;
using Term = ShardingRule::Term;

// One for each result, or none.
std::vector<Sharding> AnnotationsOf(Operation* op) {
  const auto text = op->getAttrOfType<mlir::StringAttr>(hlo::kShardingAttribute);
  if (!text || op->getNumResults() == 0) return {};

  const Sharding sharding = ParseSharding(text.getValue()).value();
  if (!sharding.tuple()) return std::vector(op->getNumResults(), sharding);
  Require(sharding.elements().size() == op->getNumResults(), "the sharding ", sharding,
          " is not for ", op->getNumResults(), " results");
  return sharding.elements();
}

}  // namespace

void ForEachTensorOp(mlir::func::FuncOp function, llvm::function_ref<void(Operation*)> visit) {
  // Collected first, so that no exception passes through the walk.
  std::vector<Operation*> ops;
  function.getBody().walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
    if (op->getNextNode() != nullptr) ops.push_back(op);
    return llvm::isa<stablehlo::WhileOp, stablehlo::IfOp, stablehlo::CaseOp>(op)
               ? mlir::WalkResult::advance()
               : mlir::WalkResult::skip();
  });
  for (Operation* op : ops) expand::AtSiteOf(op, [&] { visit(op); });
}

Tilings::Tilings(mlir::func::FuncOp function, int partitions)
    : function_(function), partitions_(partitions) {
  ForEachTensorOp(function, [&](Operation* op) {
    for (const auto& [result, sharding] : llvm::zip(op->getResults(), AnnotationsOf(op))) {
      if (sharding.kind() == Sharding::Kind::kUnknown) continue;
      Pin(result, TilingOf(sharding, ShapeOf(result), partitions));
    }
  });
}

Tiling Tilings::Of(mlir::Value value) const {
  const auto found = tilings_.find(value);
  return found != tilings_.end() ? found->second : Tiling(ShapeOf(value).size());
}

void Tilings::Pin(mlir::Value value, Tiling tiling) {
  tilings_[value] = std::move(tiling);
  pinned_.insert(value);
}

Tiling Tilings::ChooseSplits(const ShardingRule& rule) const {
  const auto weight = [&](const Term* term) {
    return std::pair(IsPinned(term->value), ElementCount(ShapeOf(term->value)));
  };
  auto terms = llvm::to_vector(llvm::make_pointer_range(rule.operands));
  llvm::stable_sort(terms, [&](const Term* a, const Term* b) { return weight(a) > weight(b); });
  llvm::append_range(terms, llvm::make_pointer_range(rule.results));

  Tiling splits(rule.factors.size());
  for (const Term* term : terms) {
    for (const auto& [factor, split] : llvm::zip_equal(term->factors, Of(term->value))) {
      if (factor != ShardingRule::kWhole && !splits[factor].cuts() &&
          rule.factors[factor].Admits(split) && IsIndependent(split, splits)) {
        splits[factor] = split;
      }
    }
  }
  return splits;
}

void Tilings::SpreadForward(const ShardingRule& rule) {
  const Tiling splits = ChooseSplits(rule);
  for (const Term& term : rule.results) Refine(term, splits);
}

void Tilings::Propagate() {
  std::vector<ShardingRule> rules;
  ForEachTensorOp(function_, [&](Operation* op) { llvm::append_range(rules, RulesOf(op)); });

  llvm::DenseMap<mlir::Value, std::vector<size_t>> rules_of;
  std::set<size_t> pending;
  for (const auto& [index, rule] : llvm::enumerate(rules)) {
    for (const Term& term : llvm::concat<Term>(rule.operands, rule.results)) {
      rules_of[term.value].push_back(index);
    }
    pending.insert(pending.end(), index);
  }

  while (!pending.empty()) {
    ShardingRule& rule = rules[pending.extract(pending.begin()).value()];
    const Tiling splits = ChooseSplits(rule);
    for (const Term& term : llvm::concat<Term>(rule.operands, rule.results)) {
      if (!Refine(term, splits)) continue;
      pending.insert(rules_of[term.value].begin(), rules_of[term.value].end());
    }
  }
}

// A constant stays as it is, since each of its users can take the tile that it needs.
bool Tilings::Refine(const Term& term, const Tiling& splits) {
  if (!Cuts(splits) || IsPinned(term.value) || term.value.getDefiningOp<stablehlo::ConstantOp>()) {
    return false;
  }
  const Ints shape = ShapeOf(term.value);
  Tiling& tiling = tilings_.try_emplace(term.value, shape.size()).first->second;
  bool has_changed = false;
  for (const auto& [size, own, offered] :
       llvm::zip_equal(shape, tiling, term.TilingUnder(splits))) {
    if (size > 1 && offered.cuts() && !own.cuts() && IsIndependent(offered, tiling)) {
      own = offered;
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace weir::spmd
