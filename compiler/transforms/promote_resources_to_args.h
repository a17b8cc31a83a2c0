// tf-promote-resources-to-args: makes `@main` take the values of its variables and return the new
// ones.
//
// An argument that was a `tf.VarHandleOp` gets its name as `tf.resource_name`, and one whose
// variable changes gets the number of that result as `tf.aliasing_output`. Only reads and
// assignments in the function's own block may use the variables.

#ifndef WEIR_COMPILER_TRANSFORMS_PROMOTE_RESOURCES_TO_ARGS_H_
#define WEIR_COMPILER_TRANSFORMS_PROMOTE_RESOURCES_TO_ARGS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreatePromoteResourcesToArgsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_PROMOTE_RESOURCES_TO_ARGS_H_
