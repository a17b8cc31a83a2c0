// The host kernel that runs a function of the host program once for each replica.

#ifndef WEIR_RUNTIME_COLLECTIVES_REPLICATED_CALL_H_
#define WEIR_RUNTIME_COLLECTIVES_REPLICATED_CALL_H_

#include <span>
#include <string>

#include "runtime/collectives/grid.h"
#include "runtime/core/run_context.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"

namespace weir::collectives {

// The op, and its attributes. Its inputs are replica 0's arguments, then replica 1's and so on, and
// its outputs are in the same order.
inline constexpr char kReplicatedCallOp[] = "_ReplicatedCall";
inline constexpr char kFunctionAttribute[] = "function";
inline constexpr char kReplicasAttribute[] = "num_replicas";
inline constexpr char kPartitionsAttribute[] = "num_partitions";
// If set, the op is lowered to StableHLO for that many devices, and the kernel is not used.
inline constexpr char kInlinedAttribute[] = "is_inlined";

// Does the kernel's work. A session keeps one among its resources, under kName.
class Replicator : public Object {
 public:
  static constexpr char kName[] = "_replicator";

  virtual void Call(const std::string& function, Grid grid, std::span<const Tensor> arguments,
                    std::span<Tensor> results, const RunContext& context) = 0;
};

}  // namespace weir::collectives

namespace weir::kernels {

Kernel MakeReplicatedCall(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_COLLECTIVES_REPLICATED_CALL_H_
