// Moves the host ops of one cluster into a program that runs beside it, and connects the two.

#ifndef WEIR_COMPILER_BRIDGE_TPU_HOST_MOVER_H_
#define WEIR_COMPILER_BRIDGE_TPU_HOST_MOVER_H_

#include <cstdint>

#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/host_channel.h"
#include "llvm/ADT/SetVector.h"

namespace weir::tpu {

// A value travels once, however many host ops use it, and one that only host ops use stays there.
// But the device must know the shape of whatever it receives. So a run of ops whose results lack
// static shapes moves as one, with all its operands, and the device gets a copy to infer from.
class HostMover {
 public:
  HostMover(tf_device::ClusterOp cluster, const HostChannel& channel)
      : cluster_(cluster), channel_(&channel) {}

  // Gives each IfRegion and WhileRegion that holds host ops a twin in front of it, which is a host
  // op itself, takes them over, and is told by the device which way to go.
  void SplitControlFlow();

  // Moves the host ops that are directly in `source` in front of `destination`.
  void Move(mlir::Block& source, mlir::Operation* destination);

  // The values that the cluster's terminator returns though only the host has them, once for each
  // time that it does.
  const Values& host_results() const { return host_results_; }

  bool has_transfers() const { return transfers_ > 0; }

 private:
  using OpSet = llvm::SetVector<mlir::Operation*>;

  void SplitBranch(mlir::Operation* branch);
  void SplitLoop(mlir::Operation* loop);
  llvm::SetVector<mlir::Value> InputsOf(const OpSet& run) const;
  void MoveRun(const OpSet& run, mlir::Operation* destination);

  tf_device::ClusterOp cluster_;
  const HostChannel* channel_;
  int64_t transfers_ = 0;
  Values host_results_;
};

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_HOST_MOVER_H_
