// What TensorFlow's verifiers ask of an op, though ours can work it out.

#ifndef WEIR_COMPILER_DIALECT_TF_INTERCHANGE_H_
#define WEIR_COMPILER_DIALECT_TF_INTERCHANGE_H_

#include "mlir/IR/Operation.h"

namespace weir::tf {

// Spells out the empty options of a partitioned call, the lengths of the lists that a parser takes
// and makes, and the dtype of a new list's items in its type, so that TensorFlow accepts the op's
// text. Its results must have no users yet. Throws Failure if it does not fit its definition.
void AddWhatTensorFlowRequires(mlir::Operation* op);

}  // namespace weir::tf

#endif  // WEIR_COMPILER_DIALECT_TF_INTERCHANGE_H_
