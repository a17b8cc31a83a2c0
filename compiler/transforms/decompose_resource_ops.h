// tf-device-decompose-resource-ops: spells out ops that compute on a variable as reads, pure ops
// and assignments, which can be compiled and lifted out of clusters.
//
//   "tf.ResourceApplyGradientDescent"(%var, %alpha, %delta)
//
// becomes
//
//   %old = "tf.ReadVariableOp"(%var)
//   %step = "tf.Mul"(%alpha, %delta)
//   %new = "tf.Sub"(%old, %step)
//   "tf.AssignVariableOp"(%var, %new)
//
// ResourceScatterMul and ResourceScatterDiv have no pure form, and stay.

#ifndef WEIR_COMPILER_TRANSFORMS_DECOMPOSE_RESOURCE_OPS_H_
#define WEIR_COMPILER_TRANSFORMS_DECOMPOSE_RESOURCE_OPS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

// With `keep_updates_in_place` (the option `keep-updates-in-place`), AssignAddVariableOp,
// AssignSubVariableOp and the scatters stay too. Their host kernels are atomic and copy nothing,
// which a read followed by an assignment cannot promise. The assignments that are made then check
// their shapes.
std::unique_ptr<mlir::Pass> CreateDecomposeResourceOpsPass(bool keep_updates_in_place = false);

// Does the same to the ops of one region.
void DecomposeResourceOps(mlir::Region& region, bool keep_updates_in_place = false);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DECOMPOSE_RESOURCE_OPS_H_
