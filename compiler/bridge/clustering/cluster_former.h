// Rewrites functions so that the host runs them, with their clusters outlined.

#ifndef WEIR_COMPILER_BRIDGE_CLUSTERING_CLUSTER_FORMER_H_
#define WEIR_COMPILER_BRIDGE_CLUSTERING_CLUSTER_FORMER_H_

#include <deque>
#include <string>
#include <vector>

#include "compiler/bridge/clustering/cluster_plan.h"
#include "compiler/bridge/clustering/compilability.h"
#include "compiler/bridge/clustering/device_info_cache.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace weir::clustering {

// On each tf op outside the clusters, one of these two strings says why it is there.
inline constexpr char kHostReasonAttr[] = "_host_reason";
inline constexpr char kUnsupportedReasonAttr[] = "_unsupported_reason";

// Marks a `tf_device.cluster_func` that may turn out to have no compiled form.
inline constexpr char kNeedsFallbackAttr[] = "_needs_fallback";

// On a module: the names of the devices that exist.
inline constexpr char kDevicesAttr[] = "tf.devices";

// A cluster's function, and all that it calls, hold only tf ops. So where the host runs a loop or
// a branch, it gets copies of the functions, named NAME_on_host, and these are clustered in turn.
class ClusterFormer {
 public:
  ClusterFormer(mlir::ModuleOp module, int max_cluster_size);

  // Queues `function` to be clustered in place.
  void AddEntry(mlir::func::FuncOp function);

  // Queues a copy of a cluster's function that leaves its control flow and lists to the host.
  mlir::FlatSymbolRefAttr AddFallback(mlir::FlatSymbolRefAttr cluster);

  // Empties the queue. Returns the `tf_device.cluster_func` ops that it made.
  std::vector<mlir::Operation*> Run();

 private:
  struct Task {
    mlir::func::FuncOp function;
    bool is_fallback = false;
  };

  mlir::FlatSymbolRefAttr HostVersion(mlir::FlatSymbolRefAttr name, bool is_fallback);
  void KeepOnHost(const PlannedHostOp& step);
  std::string NextClusterName();
  void Form(const Task& task, std::vector<mlir::Operation*>& calls);

  int max_cluster_size_;
  mlir::SymbolTable symbols_;
  Compilability compilability_;
  DeviceInfoCache devices_;
  llvm::DenseMap<mlir::Attribute, mlir::FlatSymbolRefAttr> host_versions_;
  std::deque<Task> tasks_;
  int cluster_count_ = 0;
};

}  // namespace weir::clustering

#endif  // WEIR_COMPILER_BRIDGE_CLUSTERING_CLUSTER_FORMER_H_
