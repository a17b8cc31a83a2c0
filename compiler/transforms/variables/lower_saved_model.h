// tf-saved-model-lower-to-init: leaves a module of plain functions, of which @init runs first.
//
// A global tensor becomes a VarHandleOp of its name wherever it was bound, and an asset the
// constant of its path. A new public @init assigns the variables their values and then calls the
// initialisers; it is made only if there is something to do.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_LOWER_SAVED_MODEL_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_LOWER_SAVED_MODEL_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateLowerSavedModelPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_LOWER_SAVED_MODEL_H_
