// tf-extract-head-tail-outside-compilation: moves the host ops that need nothing of the device in
// front of their cluster, and those that the device does not need behind it. These cost no
// transfer.
//
//   "tf_device.cluster"() ({                  %a = "tf_device.launch"() ({ "tf.A"(%x) })
//     %a = "tf.A"(%x) {for the host}    =>    %b = "tf_device.cluster"() ({ "tf.B"(%a) })
//     %b = "tf.B"(%a)                         %c = "tf_device.launch"() ({ "tf.C"(%b) })
//     %c = "tf.C"(%b) {for the host} })

#include "compiler/bridge/tpu/device_assignment.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/host_marks.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/effect_order.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using mlir::Operation;
using mlir::Value;
using tf_device::ClusterOp;
using OpSet = llvm::SetVector<Operation*>;
using Edges = llvm::DenseMap<Operation*, SmallVector<Operation*>>;

// The values of `block` that `op` and the ops inside it use.
Values InputsFrom(mlir::Block* block, Operation* op) {
  Values inputs;
  op->walk([&](Operation* inner) {
    llvm::copy_if(inner->getOperands(), std::back_inserter(inputs),
                  [&](Value operand) { return operand.getParentBlock() == block; });
  });
  return inputs;
}

// The ops of the TPU's embedding engine keep no order with others.
bool IsEmbedding(Operation* op) { return tf::OpType(op).contains("TPUEmbedding"); }

struct Order {
  Order(mlir::Block& block, ResourceUses& uses) {
    EffectOrder effects(uses);
    for (Operation& op : block.without_terminator()) {
      if (!IsEmbedding(&op)) before[&op] = effects.Add(&op);
      for (const Value input : InputsFrom(&block, &op))
        before[&op].push_back(input.getDefiningOp());
      for (Operation* earlier : before[&op]) after[earlier].push_back(&op);
    }
  }

  Edges before;
  Edges after;
};

// The host ops, among `candidates`, whose `edges` lead only to those already found.
template <typename Ops>
OpSet FindFree(Ops&& candidates, const Edges& edges) {
  OpSet found;
  const auto is_found = [&](Operation* op) { return found.contains(op); };
  for (Operation& op : std::forward<Ops>(candidates)) {
    if (IsMarkedForHost(&op) && llvm::all_of(edges.lookup(&op), is_found)) found.insert(&op);
  }
  return found;
}

void MoveToHost(mlir::OpBuilder builder, mlir::Location location, llvm::ArrayRef<Operation*> ops,
                llvm::StringRef host) {
  for (Operation* op : ops) op->removeAttr(kOutsideCompilation);
  RouteThroughResults(Launch(builder, location, host, ops, EscapingResults(ops)));
}

// What the cluster is to return once `tail`, which is in reverse order, has left it.
Values ResultsWithout(const OpSet& tail, ClusterOp cluster) {
  mlir::Block* body = cluster.getBody();
  llvm::SetVector<Value> results(llvm::from_range, body->back().getOperands());
  for (Operation* op : tail) results.insert_range(InputsFrom(body, op));
  results.remove_if([&](Value value) { return tail.contains(value.getDefiningOp()); });
  return Values(results.getArrayRef());
}

mlir::LogicalResult Extract(ClusterOp cluster, llvm::ArrayRef<DeviceName> devices,
                            ResourceUses& uses) {
  mlir::Block& body = *cluster.getBody();
  const Order order(body, uses);
  const OpSet head = FindFree(body, order.before);
  const auto is_left = [&](Operation& op) { return !head.contains(&op); };
  const OpSet tail = FindFree(llvm::make_filter_range(llvm::reverse(body), is_left), order.after);
  if (head.empty() && tail.empty()) return mlir::success();
  const mlir::FailureOr<std::vector<std::string>> hosts = HostsOf(cluster, devices);
  if (mlir::failed(hosts)) return mlir::failure();

  mlir::OpBuilder builder(cluster);
  if (!head.empty()) MoveToHost(builder, cluster.getLoc(), head.getArrayRef(), hosts->front());
  Values results = tail.empty() ? Values(body.back().getOperands()) : ResultsWithout(tail, cluster);
  llvm::erase_if(results, [&](Value value) { return value.getParentBlock() != &body; });
  BypassResults(cluster);
  body.back().setOperands(results);
  builder.setInsertionPointAfter(cluster);
  if (!tail.empty()) {
    MoveToHost(builder, cluster.getLoc(), llvm::to_vector(llvm::reverse(tail)), hosts->front());
  }
  RefreshResults(cluster);
  return mlir::success();
}

mlir::LogicalResult Run(mlir::ModuleOp module) {
  const mlir::FailureOr<std::vector<DeviceName>> devices = ListedDevices(module);
  if (mlir::failed(devices)) return mlir::failure();
  SmallVector<ClusterOp> clusters;
  module.walk([&](ClusterOp cluster) { clusters.push_back(cluster); });
  ResourceUses uses(module);
  return mlir::success(llvm::all_of(
      clusters, [&](ClusterOp cluster) { return Extract(cluster, *devices, uses).succeeded(); }));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateExtractHeadAndTailPass() {
  return MakeModulePass({"tf-extract-head-tail-outside-compilation",
                         "Move host ops in front of and behind their clusters"},
                        Run);
}

}  // namespace weir::tpu
