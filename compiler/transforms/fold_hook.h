// Lets MLIR's own `canonicalize` and `inline` fold tf ops, by the rules of fold_constants.h and
// canonicalize.h.

#ifndef WEIR_COMPILER_TRANSFORMS_FOLD_HOOK_H_
#define WEIR_COMPILER_TRANSFORMS_FOLD_HOOK_H_

#include "mlir/IR/DialectRegistry.h"

namespace weir {

void RegisterFoldHook(mlir::DialectRegistry& registry);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_FOLD_HOOK_H_
