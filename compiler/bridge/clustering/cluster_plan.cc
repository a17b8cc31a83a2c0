#include "compiler/bridge/clustering/cluster_plan.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/bridge/clustering/partition.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::clustering {
namespace {

using ops::InputUse;

// A cluster repeats at most this much shape arithmetic, which keeps the whole
// plan linear in the size of the function.
constexpr size_t kMaxRepeatedOps = 256;

// Between host ops, this few ops that only move data are not worth compiling.
constexpr size_t kMaxTrivialClusterSize = 8;

bool IsList(mlir::Value value) { return tf_type::IsVariant(value.getType()); }

class Planner {
 public:
  Planner(Compilability& compilability, DeviceInfoCache& devices, const PlanOptions& options)
      : compilability_(compilability), devices_(devices), options_(options) {}

  std::vector<PlannedStep> Plan(mlir::Block& body) {
    for (mlir::Operation& op : body.without_terminator()) {
      if (!llvm::isa<tf::ConstOp>(op)) Add(&op);
    }
    BundleLists();
    placements_ = Partition(graph_, options_.max_cluster_size);

    std::map<Placement, std::vector<int>> stages;
    for (const auto [index, placement] : llvm::enumerate(placements_)) {
      stages[placement].push_back(static_cast<int>(index));
    }
    std::vector<PlannedStep> steps;
    for (const auto& [placement, members] : stages) {
      if (placement.in_cluster() && (stages.size() == 1 || !IsTrivial(members))) {
        steps.emplace_back(MakeCluster(members));
        continue;
      }
      for (const int member : members) steps.emplace_back(MakeHostOp(member));
    }
    return steps;
  }

 private:
  struct Node {
    mlir::Operation* op = nullptr;
    OpAbilities abilities;
    // Whether its results follow from constants and shapes alone.
    bool is_static = false;
  };

  // The node that computes `value`; kNone for an argument or a constant.
  int Producer(mlir::Value value) const {
    const auto found = indices_.find(value.getDefiningOp());
    return found == indices_.end() ? kNone : found->second;
  }

  bool IsStatic(mlir::Value value) const {
    if (value.getDefiningOp<tf::ConstOp>()) return true;
    const int producer = Producer(value);
    return producer != kNone && nodes_[producer].is_static;
  }

  bool UsesData(const Node& node, InputUse how) const {
    for (const auto [operand, use] : llvm::zip(node.op->getOperands(), node.abilities.uses)) {
      if (use == how && !IsStatic(operand)) return true;
    }
    return false;
  }

  // What keeps out of every cluster an op that has a lowering.
  std::string ContextObstacle(const Node& node) const {
    if (node.abilities.needs_fallback && options_.is_fallback) {
      return "its cluster has no compiled form for these shapes";
    }
    for (const mlir::Value operand : node.op->getOperands()) {
      if (IsList(operand) && Producer(operand) == kNone) {
        return "its TensorList comes from the host";
      }
    }
    for (mlir::Operation* user : node.op->getUsers()) {
      if (!user->hasTrait<mlir::OpTrait::IsTerminator>()) continue;
      if (llvm::none_of(node.op->getResults(), IsList)) break;
      for (const mlir::Value result : user->getOperands()) {
        if (IsList(result) && result.getDefiningOp() == node.op) {
          return "its TensorList goes to the host";
        }
      }
    }
    // In a cluster, each new value of the operand would cost a compilation.
    if (node.abilities.runs_on_host && !node.abilities.needs_fallback &&
        UsesData(node, InputUse::kShapeLike)) {
      return "its shape depends on data";
    }
    return "";
  }

  void Add(mlir::Operation* op) {
    Node node = {.op = op, .abilities = compilability_.Examine(op)};
    if (node.abilities.lowers()) node.abilities.obstacle = ContextObstacle(node);
    const bool has_effects = !mlir::isMemoryEffectFree(op);
    node.is_static = node.abilities.lowers() && !has_effects && !UsesData(node, InputUse::kData) &&
                     !UsesData(node, InputUse::kShapeLike);

    const int index = static_cast<int>(nodes_.size());
    PartitionNode vertex = {.compilable = node.abilities.lowers(),
                            .device = DeviceOf(op),
                            .dependences = DataDependences(node)};
    if (has_effects) {
      if (last_effect_ != kNone) vertex.dependences.push_back({last_effect_});
      last_effect_ = index;
    }

    indices_[op] = index;
    nodes_.push_back(std::move(node));
    graph_.push_back(std::move(vertex));
  }

  int DeviceOf(mlir::Operation* op) {
    const auto name = op->getAttrOfType<mlir::StringAttr>("device");
    return name ? devices_.Find(name.getValue()).value_or(kNone) : kNone;
  }

  // A shape must be known before its cluster is compiled, so one that depends
  // on data has to be computed earlier.
  std::vector<Dependence> DataDependences(const Node& node) const {
    std::vector<Dependence> dependences;
    node.op->walk([&](mlir::Operation* user) {
      for (mlir::OpOperand& operand : user->getOpOperands()) {
        const int producer = Producer(operand.get());
        if (producer == kNone) continue;

        const bool is_shape_like =
            user == node.op &&
            node.abilities.uses[operand.getOperandNumber()] == InputUse::kShapeLike;
        dependences.push_back(
            {producer, is_shape_like && !IsList(operand.get()) && !nodes_[producer].is_static});
      }
    });
    return dependences;
  }

  // A list has no form outside stablehlo but the host's, so all the ops that
  // pass one along must be placed together.
  void BundleLists() {
    llvm::IntEqClasses bundles(nodes_.size());
    for (const auto [index, node] : llvm::enumerate(nodes_)) {
      for (const mlir::Value operand : node.op->getOperands()) {
        const int producer = Producer(operand);
        if (IsList(operand) && producer != kNone) bundles.join(index, producer);
      }
    }
    for (const auto [index, node] : llvm::enumerate(nodes_)) {
      if (llvm::any_of(node.op->getOperands(), IsList) ||
          llvm::any_of(node.op->getResults(), IsList)) {
        graph_[index].bundle = static_cast<int>(bundles.findLeader(index));
      }
    }
  }

  bool IsTrivial(const std::vector<int>& members) const {
    return members.size() <= kMaxTrivialClusterSize && llvm::all_of(members, [&](int member) {
             const OpAbilities& abilities = nodes_[member].abilities;
             return abilities.runs_on_host && !abilities.needs_fallback;
           });
  }

  PlannedHostOp MakeHostOp(int index) const {
    const Node& node = nodes_[index];
    std::string reason = node.abilities.obstacle;
    if (reason.empty()) {
      reason = placements_[index].in_cluster()
                   ? "it only moves data, and has too few neighbours to compile with"
                   : "its TensorList cannot stay within one cluster";
    }
    return {node.op, std::move(reason), node.abilities.runs_on_host};
  }

  PlannedCluster MakeCluster(const std::vector<int>& members) const {
    PlannedCluster cluster;
    for (const int member : members) {
      cluster.ops.push_back(nodes_[member].op);
      cluster.needs_fallback |= nodes_[member].abilities.needs_fallback;
      if (graph_[member].device != kNone) {
        cluster.device = devices_.FullName(graph_[member].device);
      }
    }
    for (const int repeated : ShapeArithmeticOf(members)) {
      cluster.repeated_ops.push_back(nodes_[repeated].op);
    }
    return cluster;
  }

  // The static ops outside a cluster on which its shape-like operands depend.
  std::set<int> ShapeArithmeticOf(const std::vector<int>& members) const {
    std::vector<int> pending;
    const auto follow = [&](const Node& node, bool data_too) {
      for (const auto [operand, use] : llvm::zip(node.op->getOperands(), node.abilities.uses)) {
        if (use == InputUse::kShapeLike || (data_too && use == InputUse::kData)) {
          pending.push_back(Producer(operand));
        }
      }
    };
    for (const int member : members) follow(nodes_[member], false);

    const Placement here = placements_[members.front()];
    llvm::DenseSet<int> seen;
    std::set<int> outside;
    while (!pending.empty() && outside.size() < kMaxRepeatedOps) {
      const int index = pending.back();
      pending.pop_back();
      if (index == kNone || !seen.insert(index).second) continue;

      const Node& node = nodes_[index];
      if (!node.is_static || node.abilities.needs_fallback) continue;
      if (placements_[index] != here) outside.insert(index);
      follow(node, true);
    }
    return outside;
  }

  Compilability& compilability_;
  DeviceInfoCache& devices_;
  PlanOptions options_;

  // These three run in parallel.
  std::vector<Node> nodes_;
  std::vector<PartitionNode> graph_;
  std::vector<Placement> placements_;

  llvm::DenseMap<mlir::Operation*, int> indices_;
  int last_effect_ = kNone;
};

}  // namespace

std::vector<PlannedStep> PlanClusters(mlir::Block& body, Compilability& compilability,
                                      DeviceInfoCache& devices, const PlanOptions& options) {
  return Planner(compilability, devices, options).Plan(body);
}

}  // namespace weir::clustering
