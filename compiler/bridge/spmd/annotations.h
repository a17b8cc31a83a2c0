// Brings all the ways of stating a sharding to one: `mhlo.sharding` on the op that makes the value.
//
//   %1 = sdy.sharding_constraint %0 <@mesh, [{"x"}]>
//     =>  %1 = stablehlo.convert %0 {mhlo.sharding = "{devices=[2]0,1}"}

#ifndef WEIR_COMPILER_BRIDGE_SPMD_ANNOTATIONS_H_
#define WEIR_COMPILER_BRIDGE_SPMD_ANNOTATIONS_H_

#include <optional>

#include "mlir/IR/BuiltinOps.h"
#include "runtime/collectives/grid.h"

namespace weir::spmd {

// Covers the attributes of arguments, results and ops, in XLA's form and in Shardy's, the custom
// call Sharding and sdy.sharding_constraint. An sdy.manual_computation is inlined between the
// custom calls that enter and leave manual sharding. The annotations then survive inlining.
//
// Returns the devices that the module is for: as many as it says, or as its shardings name. Nothing
// if it is an ordinary program for one device. Throws a Failure.
std::optional<collectives::Grid> NormalizeAnnotations(mlir::ModuleOp module);

// For a module that goes to another compiler: states the devices that it is for, which are `grid`
// or else those that its shardings name. Throws a Failure.
void StateDevices(mlir::ModuleOp module, std::optional<collectives::Grid> grid);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_ANNOTATIONS_H_
