// Replacing one tensor with another whose type may say more, or less, about it.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_REPLACE_VALUE_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_REPLACE_VALUE_H_

#include "mlir/IR/Builders.h"
#include "mlir/IR/Value.h"

namespace weir {

// `value` if it has that type, else a new `tf.Identity` of it that does.
mlir::Value AsType(mlir::OpBuilder& builder, mlir::Value value, mlir::Type type);

// Gives the users of `from` the value `to`. A `tf` op takes it as it is if its type is only more
// precise; any other user gets it through `AsType`.
void ReplaceValue(mlir::OpBuilder& builder, mlir::Value from, mlir::Value to);

// Replaces each result of `op` in that way, and erases it.
void ReplaceOp(mlir::Operation* op, mlir::ValueRange values);

// `value`, or whatever a chain of `tf.Identity` ops makes it from.
mlir::Value SkipIdentities(mlir::Value value);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_REPLACE_VALUE_H_
