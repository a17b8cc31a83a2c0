// Cuts a program at its exchanges into segments, which either engine can run as ordinary functions.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_SEGMENTS_H_
#define WEIR_COMPILER_BRIDGE_SPMD_SEGMENTS_H_

#include <vector>

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "runtime/collectives/device_program.h"

namespace weir::spmd {

struct SegmentedProgram {
  collectives::DeviceProgram program;
  // Each holds one function, @main.
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> segments;
};

// A loop or a branch stays in its segment unless it holds an exchange. Each segment gets its own
// copy of the constants that it uses, and of the little that is computed from them and from the
// device's number: so a weight's tile is still a constant. `function` is left as it is.
SegmentedProgram CutAtExchanges(mlir::func::FuncOp function);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_SEGMENTS_H_
