// The versions of builtin ops. A runtime refuses a file that asks for a newer kernel than it has,
// rather than misread an option or a type.

#ifndef WEIR_COMPILER_DIALECT_TFL_VERSIONS_H_
#define WEIR_COMPILER_DIALECT_TFL_VERSIONS_H_

#include "mlir/IR/Operation.h"
#include "runtime/core/dtype.h"

namespace weir::tfl {

// The dtype of a tensor type's elements, or of the integers that store them if they are quantised.
// kInvalid if there is none.
DType StoredType(mlir::Type type);

// The oldest version of its kernel that can run `op`, a verified `tfl` op.
int VersionOf(mlir::Operation* op);

}  // namespace weir::tfl

#endif  // WEIR_COMPILER_DIALECT_TFL_VERSIONS_H_
