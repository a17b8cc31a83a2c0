// tf-tpu-cluster-formation: gathers the ops that share a `_replication_info` into a cluster, which
// gets the attributes of their TPUReplicateMetadata, and replicates it.
//
//   %x = "tf.TPUReplicatedInput"(%a, %b)           %r:2 = tf_device.replicate([%a, %b] as %x) {
//   %y = "tf.Neg"(%x) {_replication_info}    =>      %y = "tf_device.cluster"() ({ "tf.Neg"(%x) })
//   %r:2 = "tf.TPUReplicatedOutput"(%y)              tf_device.return %y }

#include <set>
#include <vector>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/bridge/tpu/replication.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/effect_order.h"
#include "mlir/IR/Verifier.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using llvm::StringRef;
using mlir::Block;
using mlir::failed;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using OpSet = llvm::SetVector<Operation*>;

// The attributes of each cluster, by its name.
using Metadata = llvm::StringMap<mlir::NamedAttrList>;

LogicalResult TakeMetadata(Block& block, Metadata& metadata) {
  for (Operation& op : llvm::make_early_inc_range(block)) {
    if (tf::OpType(&op) != "TPUReplicateMetadata") continue;
    const StringRef name = Text(&op, kReplicationInfo);
    if (name.empty()) return op.emitError("requires '_replication_info' string attribute");
    const auto [entry, is_new] = metadata.try_emplace(name, op.getAttrDictionary());
    if (!is_new) {
      return op.emitError("multiple TPUReplicateMetadata ops with the same '")
             << kReplicationInfo << "' attribute '" << name << "' found";
    }
    entry->second.erase("name");
    op.erase();
  }
  return success();
}

LogicalResult CheckOneDeviceType(Block& block) {
  std::set<StringRef> types;
  for (Operation& op : block) types.insert(Text(&op, kCompileDeviceType));
  types.erase("");
  if (types.size() <= 1) return success();
  return block.getParentOp()->emitError("found different '")
         << kCompileDeviceType << "' attribute values (" << llvm::join(types, ",")
         << ") in same block which is not supported";
}

// An op that lies between a cluster's first and last, and the ops of its block that it waits for.
struct Node {
  Operation* op;
  SmallVector<Operation*> data;
  SmallVector<Operation*> effects;
};

std::vector<Node> TraceSpan(const OpSet& members, ResourceUses& uses) {
  std::vector<Node> span;
  EffectOrder order(uses);
  Block* block = members.front()->getBlock();
  for (Operation& op :
       llvm::make_range(members.front()->getIterator(), ++members.back()->getIterator())) {
    Node& node = span.emplace_back(Node{.op = &op, .data = {}, .effects = order.Add(&op)});
    op.walk([&](Operation* inner) {
      for (const mlir::Value operand : inner->getOperands()) {
        Operation* source = operand.getDefiningOp();
        if (source != nullptr && source->getBlock() == block) node.data.push_back(source);
      }
    });
  }
  return span;
}

// The members, and the ops that one of them waits for.
llvm::DenseSet<Operation*> FindNeeded(const OpSet& members, llvm::ArrayRef<Node> span) {
  llvm::DenseSet<Operation*> needed(members.begin(), members.end());
  for (const Node& node : llvm::reverse(span)) {
    if (!needed.contains(node.op)) continue;
    needed.insert_range(node.data);
    needed.insert_range(node.effects);
  }
  return needed;
}

void WarnOfCycle(Operation* op, Operation* source, bool is_data, bool is_member) {
  mlir::emitWarning(op->getLoc(), "Op has cyclic dependency with a compilation cluster:\n")
      << "The cluster depends on\n"
      << op->getName() << "\nwhich is outside of cluster, but itself depends "
      << (is_data ? "on\n" : "(via control) on\n") << source->getName() << "\n"
      << (is_member ? "which is inside the cluster.\n" : "which the cluster depends on.\n");
}

struct Followers {
  OpSet ops;
  bool has_cycle = false;
};

// The ops among the members that wait for one, and so must move behind the cluster. One that the
// cluster also waits for stays in front, which is an error if it needs the cluster's values.
Followers FindFollowers(const OpSet& members, ResourceUses& uses) {
  const std::vector<Node> span = TraceSpan(members, uses);
  const llvm::DenseSet<Operation*> needed = FindNeeded(members, span);

  Followers followers;
  const auto first_late = [&](llvm::ArrayRef<Operation*> sources) {
    const auto* found = llvm::find_if(sources, [&](Operation* source) {
      return members.contains(source) || followers.ops.contains(source);
    });
    return found == sources.end() ? nullptr : *found;
  };
  for (const Node& node : span) {
    Operation* data = first_late(node.data);
    Operation* source = data != nullptr ? data : first_late(node.effects);
    if (source == nullptr || members.contains(node.op)) continue;
    if (needed.contains(node.op)) {
      WarnOfCycle(node.op, source, data != nullptr, members.contains(source));
      followers.has_cycle |= data != nullptr;
    } else {
      followers.ops.insert(node.op);
    }
  }
  return followers;
}

LogicalResult FormCluster(const OpSet& members, mlir::NamedAttrList attributes,
                          ResourceUses& uses) {
  const Followers followers = FindFollowers(members, uses);
  const Values results = EscapingResults(members.getArrayRef());
  mlir::OpBuilder builder(members.back());
  auto cluster = tf_device::ClusterOp::create(
      builder, members.back()->getLoc(), mlir::ValueRange(results).getTypes(), /*policy=*/nullptr);
  Fill(cluster.getBodyRegion(), members.getArrayRef(), results);
  RouteThroughResults(cluster);
  cluster.getBody()->walk(ForgetPlacement);
  for (Operation* op : llvm::reverse(followers.ops)) op->moveAfter(cluster);
  if (followers.has_cycle && failed(mlir::verify(cluster->getParentOp()))) return failure();

  cluster->setAttrs(attributes);
  const int64_t replicas = Number(cluster, kNumReplicas, 0);
  cluster->removeAttr(kNumReplicas);
  return ReplicateCluster(cluster, replicas, Number(cluster, kNumCoresPerReplica, 1));
}

LogicalResult FormClusters(Block& block, const Metadata& metadata, ResourceUses& uses) {
  if (failed(CheckOneDeviceType(block))) return failure();
  llvm::MapVector<StringRef, OpSet> clusters;
  for (Operation& op : block) {
    if (failed(VerifyClusterAttributes(&op))) return failure();
    if (Text(&op, kCompileDeviceType) == kTpu) clusters[Text(&op, kReplicationInfo)].insert(&op);
  }

  for (auto& [name, members] : clusters) {
    if (!metadata.contains(name)) {
      block.getParentOp()->emitWarning("TPUReplicateMetadata for associated '")
          << kReplicationInfo << "' attribute '" << name << "' is missing";
      continue;
    }
    // An earlier cluster may have moved some.
    SmallVector<Operation*> sorted = members.takeVector();
    llvm::sort(sorted, [](Operation* a, Operation* b) { return a->isBeforeInBlock(b); });
    if (failed(FormCluster(OpSet(llvm::from_range, sorted), metadata.lookup(name), uses))) {
      return failure();
    }
  }
  return success();
}

// Clusters are formed in the outermost blocks that have metadata.
LogicalResult FormOutermostClusters(mlir::func::FuncOp function, ResourceUses& uses) {
  if (!function.getBody().hasOneBlock()) {
    return function.emitOpError("Expecting a single block function");
  }
  std::vector<Block*> pending = {&function.front()};
  while (!pending.empty()) {
    Block& block = *pending.back();
    pending.pop_back();
    Metadata metadata;
    if (failed(TakeMetadata(block, metadata))) return failure();
    if (!metadata.empty()) {
      if (failed(FormClusters(block, metadata, uses))) return failure();
      continue;
    }
    for (Operation& op : block) {
      for (mlir::Region& region : op.getRegions()) {
        if (!region.hasOneBlock()) return op.emitOpError("Expected single block region");
        pending.push_back(&region.front());
      }
    }
  }
  return success();
}

mlir::WalkResult EraseIfBorder(Operation* op) {
  const StringRef type = tf::OpType(op);
  if (type != "TPUReplicatedInput" && type != "TPUReplicatedOutput") {
    return mlir::WalkResult::advance();
  }
  if (op->getNumOperands() == 1 && op->getNumResults() == 1) {
    op->replaceAllUsesWith(op->getOperands());
  }
  if (!op->use_empty()) {
    mlir::OpOperand& use = *op->use_begin();
    return op->emitOpError("is expected to have no uses, but it is operand#")
           << use.getOperandNumber() << " of " << *use.getOwner();
  }
  op->erase();
  return mlir::WalkResult::advance();
}

LogicalResult Run(mlir::ModuleOp module) {
  // Folding merges equal constants whatever their clusters, so they all stay outside for now.
  module.walk([](tf::ConstOp constant) {
    constant->setDiscardableAttrs(llvm::ArrayRef<mlir::NamedAttribute>());
  });

  ResourceUses uses(module);
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (function.isExternal()) continue;
    if (failed(FormOutermostClusters(function, uses)) ||
        function.walk(EraseIfBorder).wasInterrupted()) {
      return failure();
    }
  }
  return success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateFormClustersPass() {
  return MakeModulePass(
      {"tf-tpu-cluster-formation", "Gather the ops of each TPU computation, and replicate them"},
      Run);
}

}  // namespace weir::tpu
