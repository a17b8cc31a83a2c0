#include "compiler/transforms/analysis/module_facts.h"

#include <optional>
#include <unordered_map>
#include <utility>

#include "compiler/dialect/tf/ops.h"
#include "compiler/transforms/analysis/node_facts.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir {
namespace {

using mlir::Block;
using mlir::Operation;
using mlir::func::FuncOp;

// A function that is called more deeply than this is analysed from the top, in the next round.
constexpr int kMaxCallDepth = 50;

// What is known of a function, or of the body of a loop, from all the ways into it.
struct Summary {
  std::optional<Facts> arguments;
  std::optional<Facts> results;
  int uses = 0;
  int round = 0;
  bool is_open = false;
};

bool IsCall(Operation* op) {
  return llvm::isa<mlir::func::CallOp, tf::PartitionedCallOp, tf::StatefulPartitionedCallOp,
                   tf::LegacyCallOp>(op);
}

// Ops that run their one block once, and whose first results are what that yields.
bool IsWrapper(Operation* op) {
  return llvm::is_contained(
      {"tf_executor.graph", "tf_executor.island", "tf_device.launch", "tf_device.cluster"},
      op->getName().getStringRef());
}

Facts Constrained(const Facts& facts, mlir::TypeRange types) {
  Facts constrained;
  constrained.reserve(types.size());
  for (auto [i, type] : llvm::enumerate(types)) {
    constrained.push_back(i < facts.size() ? Constrain(facts[i], type) : FactsOfType(type));
  }
  return constrained;
}

// Makes `known` cover `more` too, and says whether that changed it.
bool Widen(std::optional<Facts>& known, const Facts& more) {
  Facts widened = known ? ops::Unite(*known, more) : more;
  const bool changed = known != widened;
  known = std::move(widened);
  return changed;
}

// Facts only ever get weaker, and can do so only a few times each, so this ends.
class Analyzer {
 public:
  explicit Analyzer(mlir::ModuleOp module) : module_(module), symbols_(module) {}

  ModuleFacts Run() {
    CountUses();
    do {
      ++round_;
      again_ = false;
      for (FuncOp function : module_.getOps<FuncOp>()) {
        if (IsEntry(function)) {
          Call(function, {});
        }
      }
      // Those that only a function too deep to enter, or none that runs, calls.
      for (FuncOp function : module_.getOps<FuncOp>()) {
        const Summary& summary = summaries_[&function.getBody()];
        if (summary.round != round_) {
          Call(function, summary.arguments.value_or(Facts()));
        }
      }
    } while (again_);
    return std::move(facts_);
  }

 private:
  void CountUses() {
    module_.walk([&](Operation* op) {
      if (llvm::isa<FuncOp, mlir::ModuleOp, tf::ConstOp>(op)) {
        return;
      }
      for (FuncOp callee : CalleesOf(op, symbols_)) {
        ++summaries_[&callee.getBody()].uses;
        if (!IsCall(op) && !llvm::isa<tf::IfOp, tf::CaseOp, tf::WhileOp>(op)) {
          facts_.escaping_functions.insert(callee);
        }
      }
    });
  }

  bool IsEntry(FuncOp function) {
    return !function.isPrivate() || facts_.escaping_functions.contains(function) ||
           summaries_[&function.getBody()].uses == 0;
  }

  Facts Call(FuncOp function, const Facts& arguments) {
    if (!function || !function.getBody().hasOneBlock()) {
      return {};
    }
    Summary& summary = summaries_[&function.getBody()];
    const bool widened =
        Widen(summary.arguments,
              Constrained(IsEntry(function) ? Facts() : arguments, function.getArgumentTypes()));
    if (summary.is_open || depth_ > kMaxCallDepth) {
      again_ |= widened;
      return {};
    }
    if (widened || summary.round != round_) {
      summary.round = round_;
      summary.is_open = true;
      ++depth_;
      const Facts results = Visit(function.front(), *summary.arguments);
      --depth_;
      summary.is_open = false;

      // Another caller may have relied on the results as they were.
      const bool was_known = summary.results.has_value();
      again_ |= Widen(summary.results, results) && was_known && summary.uses > 1;
    }
    return *summary.results;
  }

  Facts Call(mlir::Attribute name, const Facts& arguments) {
    return Call(symbols_.lookup<FuncOp>(llvm::cast<mlir::SymbolRefAttr>(name).getRootReference()),
                arguments);
  }

  Facts FactsOf(mlir::ValueRange values) const {
    Facts facts;
    facts.reserve(values.size());
    for (const mlir::Value value : values) {
      const auto known = facts_.values.find(value);
      facts.push_back(known == facts_.values.end() ? FactsOfType(value.getType()) : known->second);
    }
    return facts;
  }

  void Assign(mlir::ValueRange values, const Facts& facts) {
    for (auto [i, value] : llvm::enumerate(values)) {
      facts_.values[value] =
          i < facts.size() ? Constrain(facts[i], value.getType()) : FactsOfType(value.getType());
    }
  }

  // Gives the facts of what the block's terminator takes.
  Facts Visit(Block& block, Facts arguments) {  // NOLINT(performance-unnecessary-value-param): a
                                                // call may widen the original.
    Assign(block.getArguments(), arguments);
    for (Operation& op : block) {
      Assign(op.getResults(), ResultsOf(&op));
    }
    return block.empty() ? Facts() : FactsOf(block.back().getOperands());
  }

  Facts Branches(Operation* op, llvm::ArrayRef<mlir::Attribute> functions) {
    const Facts arguments = FactsOf(op->getOperands().drop_front());
    std::optional<Facts> results;
    for (const mlir::Attribute function : functions) {
      Widen(results, Call(function, arguments));
    }
    for (mlir::Region& region : op->getRegions()) {
      Widen(results, Visit(region.front(), {}));
    }
    return results.value_or(Facts());
  }

  Facts Loop(tf::WhileOp loop) {
    std::optional<Facts> state = FactsOf(loop.getInput());
    while (Widen(state, Call(loop.getBodyAttr(), *state))) {
    }
    Call(loop.getCondAttr(), *state);
    return *state;
  }

  // The state outlives a visit, so that an inner loop does not start afresh for each of an outer's.
  Facts Loop(tf::WhileRegionOp loop) {
    std::optional<Facts>& state = summaries_[&loop.getBody()].arguments;
    Widen(state, FactsOf(loop.getInput()));
    while (Widen(state, Visit(loop.getBody().front(), *state))) {
    }
    Visit(loop.getCond().front(), *state);
    return *state;
  }

  Facts Other(Operation* op) {
    if (IsCall(op)) {
      return Call(llvm::cast<mlir::SymbolRefAttr>(
                      llvm::cast<mlir::CallOpInterface>(op).getCallableForCallee()),
                  FactsOf(op->getOperands()));
    }
    if (op->getNumRegions() == 0) {
      return op->getNumResults() == 0 ? Facts() : nodes_.ResultsOf(op, FactsOf(op->getOperands()));
    }
    Facts yielded;
    for (mlir::Region& region : op->getRegions()) {
      for (Block& block : region) {
        yielded = Visit(block, {});
      }
    }
    return IsWrapper(op) ? yielded : Facts();
  }

  // Results that the list does not reach have only the facts of their types.
  Facts ResultsOf(Operation* op) {
    return llvm::TypeSwitch<Operation*, Facts>(op)
        .Case([&](tf::IfOp branch) {
          return Branches(op, {branch.getThenBranchAttr(), branch.getElseBranchAttr()});
        })
        .Case([&](tf::CaseOp branch) { return Branches(op, branch.getBranches().getValue()); })
        .Case<tf::IfRegionOp, tf::CaseRegionOp>([&](auto /*branch*/) { return Branches(op, {}); })
        .Case<tf::WhileOp, tf::WhileRegionOp>([&](auto loop) { return Loop(loop); })
        .Default([&](Operation* /*other*/) { return Other(op); });
  }

  mlir::ModuleOp module_;
  mlir::SymbolTable symbols_;
  NodeInference nodes_;
  std::unordered_map<mlir::Region*, Summary> summaries_;
  ModuleFacts facts_;
  int round_ = 0;
  int depth_ = 0;
  bool again_ = false;
};

}  // namespace

ModuleFacts AnalyzeModule(mlir::ModuleOp module) { return Analyzer(module).Run(); }

}  // namespace weir
