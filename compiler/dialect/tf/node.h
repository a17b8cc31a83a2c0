// Treating any `tf` op as the TensorFlow node that it is: making one, and asking
// for its op type and its name.

#ifndef WEIR_COMPILER_DIALECT_TF_NODE_H_
#define WEIR_COMPILER_DIALECT_TF_NODE_H_

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"

namespace weir::tf {

// "MatMul" for `tf.MatMul`. Empty if `op` is null or of another dialect.
llvm::StringRef OpType(mlir::Operation* op);

// The op that defines `value` if it has that type, else null.
mlir::Operation* DefinedBy(mlir::Value value, llvm::StringRef op_type);

// The name of the node that `op` comes from: the first name in its location,
// skipping the "Op:" labels that TensorFlow puts there. Empty if there is none.
llvm::StringRef NodeName(mlir::Operation* op);

// Starts an error that reads "node 'dense/MatMul' (MatMul): ".
mlir::InFlightDiagnostic EmitNodeError(mlir::Operation* op);

// Makes a `tf.<op_type>`, known or not, at the builder's insertion point.
mlir::Operation* CreateOp(mlir::OpBuilder& builder, mlir::Location location,
                          llvm::StringRef op_type, mlir::TypeRange results,
                          mlir::ValueRange operands,
                          llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

}  // namespace weir::tf

#endif  // WEIR_COMPILER_DIALECT_TF_NODE_H_
