// Teaches MLIR's `canonicalize`, and so its `inline`, about the ops that have regions.
//
// A loop no longer carries what it leaves unchanged or never uses. A branch no longer returns what
// comes from outside, and one on a constant gives way to its region. Launches of nothing go.
// A constant becomes the second operand of a commutative op.

#ifndef WEIR_COMPILER_TRANSFORMS_REGION_PATTERNS_H_
#define WEIR_COMPILER_TRANSFORMS_REGION_PATTERNS_H_

#include "mlir/IR/DialectRegistry.h"

namespace weir {

// The patterns serve every context that has the registry and loads the `tf` dialect, earlier or
// later.
void RegisterRegionPatterns(mlir::DialectRegistry& registry);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REGION_PATTERNS_H_
