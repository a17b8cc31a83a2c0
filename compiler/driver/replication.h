// What the front end and the converters do about models that are written for several devices.

#ifndef WEIR_COMPILER_DRIVER_REPLICATION_H_
#define WEIR_COMPILER_DRIVER_REPLICATION_H_

#include <optional>

#include "compiler/driver/ir_dump.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/collectives/grid.h"
#include "runtime/executor/program.h"

namespace weir::driver {

// All three throw a Failure.

// Takes a freshly imported graph that is written for TPUs through the bridge, until each of its TPU
// computations is a replicated call. Any other graph is left as it is.
void OutlineReplicatedCalls(mlir::ModuleOp module, const IrDump& dump);

// Makes those calls lower to StableHLO in place, and returns the devices that they are for.
std::optional<collectives::Grid> InlineReplicatedCalls(mlir::ModuleOp module);

// Makes the one function of `program` run on every replica of `grid`. All get the same arguments,
// and the results are those of the first.
void Replicate(executor::Program& program, collectives::Grid grid);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_REPLICATION_H_
