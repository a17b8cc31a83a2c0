#include "compiler/transforms/break_up_islands.h"

#include <utility>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/effect_order.h"
#include "compiler/transforms/rewriting/islands.h"
#include "llvm/ADT/DenseMap.h"

namespace weir {
namespace {

using llvm::SmallVector;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using tf_executor::GraphOp;
using tf_executor::IslandOp;
using Predecessors = llvm::DenseMap<Operation*, SmallVector<Operation*>>;

// TensorFlow's executor may lower such an op to nodes that its data edges do not all hold back.
bool IsStatefulControlFlow(Operation* op) {
  return op != nullptr && IsFunctionalControlFlow(op) && !mlir::isMemoryEffectFree(op);
}

// Traced before anything moves, while the ops still use one another directly.
void TraceEffects(GraphOp graph, ResourceUses& uses, Predecessors& predecessors) {
  for (IslandOp island : graph.getOps<IslandOp>()) {
    if (island.getWrappedOp() != nullptr) continue;
    EffectOrder order(uses);
    for (Operation& op : island.getBody()->without_terminator()) predecessors[&op] = order.Add(&op);
  }
}

// No control, one, or that of a new NoOp which waits for them all.
SmallVector<Value> Join(SmallVector<Value> controls, IslandOp island) {
  if (controls.size() <= 1) return controls;
  OpBuilder builder(island);
  Operation* join = tf::CreateOp(builder, island.getLoc(), "NoOp", {}, {});
  return {IslandOp::wrap(builder, join, controls).getControl()};
}

class Breaker {
 public:
  Breaker(GraphOp graph, const Predecessors& predecessors, ControlEdges edges)
      : graph_(graph), predecessors_(&predecessors), edges_(edges) {}

  void Run() {
    const SmallVector<IslandOp> islands(graph_.getOps<IslandOp>());
    for (IslandOp island : llvm::reverse(islands)) {
      if (island.getBody()->without_terminator().empty()) FillEmptyIsland(island);
      if (island.getWrappedOp() == nullptr) BreakUp(island);
    }
    for (auto& [node, controls] : waits_) AddControlInputs(node, controls);

    const llvm::DenseSet<Value> fetched(llvm::from_range, graph_.getFetch().getFetches());
    SmallVector<Value> pinned;
    for (IslandOp island : graph_.getOps<IslandOp>()) {
      const bool must_pin = edges_ == ControlEdges::kFewest
                                ? island->use_empty()
                                : IsStatefulControlFlow(island.getWrappedOp());
      if (must_pin && !fetched.contains(island.getControl())) pinned.push_back(island.getControl());
    }
    graph_.getFetch().getFetchesMutable().append(pinned);
  }

 private:
  static void AddControlInputs(Operation* node, llvm::ArrayRef<Value> controls) {
    llvm::DenseSet<Operation*> awaited;
    for (const Value operand : node->getOperands()) awaited.insert(operand.getDefiningOp());
    SmallVector<Value> added;
    llvm::copy_if(llvm::reverse(controls), std::back_inserter(added),
                  [&](Value control) { return awaited.insert(control.getDefiningOp()).second; });
    node->insertOperands(node->getNumOperands(), added);
  }

  // A value that merely passes through the island is one of its inputs, and waits for the others.
  SmallVector<Value> EntryControls(IslandOp island) const {
    SmallVector<Value> controls = island.getControlInputs();
    OpBuilder builder(island.getYield());
    for (mlir::OpOperand& use : island.getYield()->getOpOperands()) {
      Value value = use.get();
      if (value.getParentBlock() == island.getBody()) continue;
      if (edges_ == ControlEdges::kFewest && !controls.empty()) {
        use.set(tf::CreateOp(builder, island.getLoc(), "Identity", value.getType(), value)
                    ->getResult(0));
      } else if (auto source = value.getDefiningOp<IslandOp>();
                 source && edges_ == ControlEdges::kTensorFlows) {
        controls.push_back(source.getControl());
      }
    }
    return edges_ == ControlEdges::kFewest ? controls : Join(controls, island);
  }

  // Returns the controls of the new islands that none of the others waits for.
  SmallVector<Value> WrapEachOp(IslandOp island, mlir::ValueRange entry) const {
    llvm::MapVector<Operation*, bool> is_last;
    for (Operation& op : llvm::make_early_inc_range(island.getBody()->without_terminator())) {
      SmallVector<Value> controls;
      for (Operation* predecessor : predecessors_->lookup(&op)) {
        controls.push_back(llvm::cast<IslandOp>(predecessor->getParentOp()).getControl());
        is_last[predecessor->getParentOp()] = false;
      }
      bool has_inputs = false;
      for (const Value operand : op.getOperands()) {
        auto* source = is_last.find(operand.getDefiningOp());
        if (source == is_last.end()) continue;
        has_inputs = true;
        source->second &= IsStatefulControlFlow(llvm::cast<IslandOp>(source->first).getWrappedOp());
      }
      if (controls.empty() && (!has_inputs || IsStatefulControlFlow(&op))) controls = entry;
      is_last[Detach(&op, island, controls)] = true;
    }

    SmallVector<Value> last;
    for (const auto [piece, is_sink] : is_last) {
      if (is_sink) last.push_back(llvm::cast<IslandOp>(piece).getControl());
    }
    return last;
  }

  void BreakUp(IslandOp island) {
    const SmallVector<Value> last = WrapEachOp(island, EntryControls(island));
    if (edges_ == ControlEdges::kTensorFlows || !island.getControl().use_empty()) {
      const Value done = Join(last, island).front();
      island.getControl().replaceAllUsesWith(done);
      if (edges_ == ControlEdges::kTensorFlows) {
        for (Operation* user : island->getUsers()) {
          waits_[graph_.getBody()->findAncestorOpInBlock(*user)].push_back(done);
        }
      }
    }
    island.spill(island->getBlock(), island->getIterator());
    island.erase();
  }

  GraphOp graph_;
  const Predecessors* predecessors_;
  ControlEdges edges_;
  llvm::MapVector<Operation*, SmallVector<Value>> waits_;
};

// On a module it sees what calls do. Nested under a function, it takes them to do anything.
class BreakUpIslandsPass final
    : public mlir::PassWrapper<BreakUpIslandsPass, mlir::OperationPass<>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BreakUpIslandsPass)

  explicit BreakUpIslandsPass(ControlEdges edges) { has_fewest_ = edges == ControlEdges::kFewest; }
  BreakUpIslandsPass(const BreakUpIslandsPass& other) : PassWrapper(other) {}

  llvm::StringRef getName() const override { return getArgument(); }
  llvm::StringRef getArgument() const override { return "tf-executor-break-up-islands"; }
  llvm::StringRef getDescription() const override { return "Give each op an island of its own"; }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    InsertGraphDialects(registry);
  }

  void runOnOperation() override {
    auto module = llvm::dyn_cast<mlir::ModuleOp>(getOperation());
    ResourceUses uses = module && !has_fewest_ ? ResourceUses(module) : ResourceUses();
    Predecessors predecessors;
    getOperation()->walk([&](GraphOp graph) { TraceEffects(graph, uses, predecessors); });

    const ControlEdges edges = has_fewest_ ? ControlEdges::kFewest : ControlEdges::kTensorFlows;
    getOperation()->walk([&](GraphOp graph) { Breaker(graph, predecessors, edges).Run(); });
    if (!has_fewest_) getOperation()->walk([&](FuncOp function) { RequireGraph(function); });
  }

 private:
  void RequireGraph(FuncOp function) {
    if (function.isExternal() || (llvm::isa<GraphOp>(function.front().front()) &&
                                  llvm::hasSingleElement(function.front().without_terminator()))) {
      return;
    }
    function.emitError("expected function to contain only a graph_op");
    signalPassFailure();
  }

  Option<bool> has_fewest_{*this, "fewest-edges",
                           llvm::cl::desc("Let users of an island's outputs wait for those alone")};
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateBreakUpIslandsPass() {
  return CreateBreakUpIslandsWithEdgesPass(ControlEdges::kTensorFlows);
}

std::unique_ptr<mlir::Pass> CreateBreakUpIslandsWithEdgesPass(ControlEdges edges) {
  return std::make_unique<BreakUpIslandsPass>(edges);
}

}  // namespace weir
