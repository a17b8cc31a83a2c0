// Deals a cluster's operands to the cores of a replica, and collects its results from them.

#ifndef WEIR_COMPILER_BRIDGE_TPU_CORE_PORTS_H_
#define WEIR_COMPILER_BRIDGE_TPU_CORE_PORTS_H_

#include <cstdint>
#include <vector>

#include "compiler/bridge/sharding/sharding.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {

// These report a sharding that does not fit its value or the number of cores.

// The operands of each core's program. A partitioned input already has its parts.
mlir::FailureOr<std::vector<Values>> DealInputs(TfBuilder& builder, mlir::Operation* call,
                                                llvm::ArrayRef<Sharding> shardings, int64_t cores);

// The types of the results of each core's program.
mlir::FailureOr<std::vector<llvm::SmallVector<mlir::Type>>> OutputTypes(
    mlir::Operation* call, llvm::ArrayRef<Sharding> shardings, int64_t cores);

// Gives the users of the call's results those of `executes`, which has an op for each core. A
// partitioned output gives way to its parts.
mlir::LogicalResult CollectOutputs(TfBuilder& builder, mlir::Operation* call,
                                   llvm::ArrayRef<Sharding> shardings,
                                   llvm::ArrayRef<mlir::Operation*> executes);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_CORE_PORTS_H_
