// tf-stack-ops-decomposition: replaces each stack with a tensor of all its items and a count of
// those in use.
//
// Its `max_size` must be a constant, and something pushed must tell the items' shape. Calls that
// pass handles are inlined.

#ifndef WEIR_COMPILER_TRANSFORMS_DECOMPOSE_STACKS_H_
#define WEIR_COMPILER_TRANSFORMS_DECOMPOSE_STACKS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDecomposeStacksPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DECOMPOSE_STACKS_H_
