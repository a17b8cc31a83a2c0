// Converts one If, Case or While between its functional form and its region form, and changes what
// a region form carries.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_CONTROL_FLOW_FORMS_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_CONTROL_FLOW_FORMS_H_

#include "compiler/transforms/rewriting/function_factory.h"
#include "llvm/ADT/BitVector.h"
#include "mlir/IR/Operation.h"

namespace weir {

bool IsFunctionalControlFlow(mlir::Operation* op);
bool IsRegionControlFlow(mlir::Operation* op);

// Sets `is_stateless` on a region op if nothing in it has side effects.
void RefreshStatelessness(mlir::Operation* op);

// Replaces a functional op with the region op returned. Each region holds one `func.call`.
mlir::Operation* ToRegions(mlir::Operation* op, const mlir::SymbolTable& symbols);

// Replaces a region op with the functional op returned. Values that the regions take from outside
// become operands, except constants, which are copied.
mlir::Operation* ToFunctional(mlir::Operation* op, FunctionFactory& functions);

// Replaces any op that has regions with one that also has `operands` and results of `types`, after
// its own. Block arguments and terminators are left to the caller.
mlir::Operation* Widen(mlir::Operation* op, mlir::ValueRange operands, mlir::TypeRange types);

// Replaces a region op with one that lacks these results, which have no users. A loop loses those
// variables, which only its terminators may still use.
mlir::Operation* Narrow(mlir::Operation* op, const llvm::BitVector& results);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_CONTROL_FLOW_FORMS_H_
