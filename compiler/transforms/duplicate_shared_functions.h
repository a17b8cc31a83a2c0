// tf-guarantee-all-funcs-one-use: gives each mention of a function its own copy, so that each can
// be refined for its one caller. Recursion is refused.

#ifndef WEIR_COMPILER_TRANSFORMS_DUPLICATE_SHARED_FUNCTIONS_H_
#define WEIR_COMPILER_TRANSFORMS_DUPLICATE_SHARED_FUNCTIONS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDuplicateSharedFunctionsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DUPLICATE_SHARED_FUNCTIONS_H_
