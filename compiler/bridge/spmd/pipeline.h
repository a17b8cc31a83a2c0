// The order of the steps from a program with shardings to what each device runs.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_PIPELINE_H_
#define WEIR_COMPILER_BRIDGE_SPMD_PIPELINE_H_

#include "compiler/bridge/spmd/auto_sharding.h"
#include "compiler/bridge/spmd/propagation.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::spmd {

// Rewrites `function`, whose module's annotations are normalised, into the form that Partition
// takes, and finds its tilings. Throws a Failure.
Tilings FindTilings(mlir::func::FuncOp function, int partitions, const AutoSharding& request = {});

// Gives weir-opt this package's passes.
void RegisterPasses();

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_PIPELINE_H_
