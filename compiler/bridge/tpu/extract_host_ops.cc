// tf-extract-outside-compilation: moves the host ops that are left in a cluster into a program that
// runs beside it. The two exchange tensors, inside conditions and loops too.
//
//   "tf_device.cluster"() ({                "tf_device.parallel_execute"() ({
//     %a = "tf.A"()                           "tf_device.launch"() ({
//     %b = "tf.B"(%a) {for the host}   =>       %a = "tf._XlaRecvAtHost"  %b = "tf.B"(%a)
//     "tf.C"(%b) })                             "tf._XlaSendFromHost"(%b) })
//                                           }, {
//                                             "tf_device.cluster"() ({
//                                               %a = "tf.A"()  %b = "tf._XlaHostComputeMlir"(%a)
//                                               "tf.C"(%b) }) })

#include <functional>
#include <string>
#include <vector>

#include "compiler/bridge/tpu/device_assignment.h"
#include "compiler/bridge/tpu/host_marks.h"
#include "compiler/bridge/tpu/host_mover.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/transforms/pass.h"

namespace weir::tpu {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;
using mlir::WalkResult;
using tf_device::ClusterOp;

WalkResult CheckMark(Operation* op) {
  if (!IsMarkedForHost(op)) return WalkResult::advance();
  if (op->hasAttr("_xla_map_outside_compilation")) {
    return op->emitOpError("is mapped over the cores' hosts, which is not supported");
  }
  if (!RunsOnHost(op->getParentOp())) return WalkResult::advance();
  return op->emitOpError("An op marked for outside compilation (having attribute ")
         << kOutsideCompilation << ") has an ancestor marked for outside compilation.";
}

WalkResult CheckResults(ClusterOp cluster) {
  for (const mlir::Type type : cluster.getResultTypes()) {
    if (IsDeviceType(type)) continue;
    return cluster.emitError(
               "The ExtractHeadTailOutsideCompilation pass produced a Device cluster with a result "
               "with a non-XLA type: ")
           << type;
  }
  return WalkResult::advance();
}

// Lets the first of `launches` return `host_results`, and the cluster the rest, all side by side.
void Join(llvm::SmallVector<Operation*> launches, ClusterOp cluster, const Values& host_results) {
  Operation* exit = cluster.getBody()->getTerminator();
  const Values returned = exit->getOperands();
  const llvm::DenseSet<Value> on_host(llvm::from_range, host_results);
  Values device_results = returned;
  llvm::erase_if(device_results, [&](Value value) { return on_host.contains(value); });

  mlir::OpBuilder builder(cluster);
  launches.front()->getRegion(0).front().back().setOperands(host_results);
  launches.front() = RefreshResults(launches.front());
  exit->setOperands(device_results);
  auto device = ClusterOp::create(builder, cluster.getLoc(), exit->getOperandTypes(),
                                  mlir::ValueRange(), cluster->getAttrs());
  device.getBodyRegion().takeBody(cluster.getBodyRegion());
  launches.push_back(device);
  Operation* parallel = ExecuteInParallel(builder, cluster.getLoc(), launches);

  // A value that is returned twice has two results.
  llvm::DenseMap<Value, Values> results;
  for (const auto [value, result] :
       llvm::zip(llvm::concat<const Value>(host_results, device_results), parallel->getResults())) {
    results[value].push_back(result);
  }
  for (auto [value, old] : llvm::reverse(llvm::zip(returned, cluster.getResults()))) {
    old.replaceAllUsesWith(results[value].pop_back_val());
  }
  cluster.erase();
}

LogicalResult Extract(ClusterOp cluster, llvm::ArrayRef<DeviceName> devices) {
  const mlir::FailureOr<std::vector<std::string>> hosts = HostsOf(cluster, devices);
  if (mlir::failed(hosts)) return mlir::failure();

  mlir::OpBuilder builder(cluster);
  llvm::SmallVector<Operation*> launches;
  std::vector<HostChannel> channels;
  for (const std::string& host : *hosts) {
    tf_device::LaunchOp launch = Launch(builder, cluster.getLoc(), host, {}, {});
    channels.emplace_back(cluster, *launch.getBody(), std::ssize(launches), HasTpu(devices));
    launches.push_back(launch);
  }

  // As in TensorFlow, each core's host has a launch, though only the first gets anything to do.
  HostMover mover(cluster, channels.front());
  mover.SplitControlFlow();
  mover.Move(*cluster.getBody(), &launches.front()->getRegion(0).front().back());
  if (!mover.has_transfers()) llvm::for_each(channels, std::mem_fn(&HostChannel::Close));
  launches.front()->walk([](Operation* op) { op->removeAttr(kOutsideCompilation); });
  Join(launches, cluster, mover.host_results());
  return mlir::success();
}

LogicalResult Run(mlir::ModuleOp module) {
  if (module.walk(CheckMark).wasInterrupted()) return mlir::failure();
  const mlir::FailureOr<std::vector<DeviceName>> devices = ListedDevices(module);
  if (mlir::failed(devices)) return mlir::failure();

  llvm::SmallVector<ClusterOp> clusters;
  module.walk([&](ClusterOp cluster) { clusters.push_back(cluster); });
  for (ClusterOp cluster : clusters) {
    if (HoldsHostOps(cluster) && mlir::failed(Extract(cluster, *devices))) return mlir::failure();
  }
  return mlir::failure(module.walk(CheckResults).wasInterrupted());
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateExtractHostOpsPass() {
  return MakeModulePass(
      {"tf-extract-outside-compilation", "Move host ops into a program beside their cluster"}, Run);
}

}  // namespace weir::tpu
