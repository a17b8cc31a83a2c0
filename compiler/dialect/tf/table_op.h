// Makes a row of the op table a registered MLIR op, with no C++ class of its own.

#ifndef WEIR_COMPILER_DIALECT_TF_TABLE_OP_H_
#define WEIR_COMPILER_DIALECT_TF_TABLE_OP_H_

#include "compiler/dialect/tf/dialect.h"
#include "mlir/Support/TypeID.h"

namespace weir::tf {

// The op is verified against `definition`, takes its side effects from it, and holds as
// properties the attributes that TensorFlow prints between `<{` and `}>`. `id` must be its alone.
void RegisterTableOp(TfDialect& dialect, const ops::OpDef& definition, mlir::TypeID id);

}  // namespace weir::tf

#endif  // WEIR_COMPILER_DIALECT_TF_TABLE_OP_H_
