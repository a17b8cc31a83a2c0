// tf-einsum: writes an Einsum as sums, transposes and reshapes around at most one BatchMatMulV2.
//
// It stays if a rank is unknown, an operand repeats a label, or a reshape would have more than one
// unknown size.

#ifndef WEIR_COMPILER_TRANSFORMS_EXPAND_EINSUM_H_
#define WEIR_COMPILER_TRANSFORMS_EXPAND_EINSUM_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateExpandEinsumPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_EXPAND_EINSUM_H_
