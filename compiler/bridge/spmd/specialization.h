// Makes a function that all devices share into that of one device.
//
//   %start = dynamic_slice %starts, partition_id
//   %tile = dynamic_slice %weights, %start           =>    %tile = slice %weights [512:1024]
//
// The code generator reads a slice of a constant in place, so a device never touches the rest.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_SPECIALIZATION_H_
#define WEIR_COMPILER_BRIDGE_SPMD_SPECIALIZATION_H_

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "runtime/collectives/grid.h"

namespace weir::spmd {

// The first device that `function` cannot tell from `device`. The two can share their code.
collectives::DeviceId FirstAlike(mlir::func::FuncOp function, collectives::DeviceId device);

// `function` has static shapes. Throws a Failure.
void Specialize(mlir::func::FuncOp function, collectives::DeviceId device);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_SPECIALIZATION_H_
