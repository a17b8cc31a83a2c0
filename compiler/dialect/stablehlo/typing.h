// The shapes of an op's results, by the same rules that verify it.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_TYPING_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_TYPING_H_

#include <cstdint>

#include "compiler/dialect/stablehlo/ops.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace weir::stablehlo {

// Sizes, of which any may be mlir::ShapedType::kDynamic. A value that is no tensor has none.
using Sizes = llvm::SmallVector<int64_t, 6>;

// Checks the specification's constraints on `op` as if its operands had the given shapes, which
// must fit their types, and returns the shape of each result: what the rule derives, completed by
// what the result's type says. Throws Failure if a constraint is broken.
llvm::SmallVector<Sizes, 1> InferResultShapes(mlir::Operation* op,
                                              llvm::ArrayRef<Sizes> operand_shapes);

// A size after dilating it (1 changes nothing) and padding it. It may be negative.
int64_t PaddedSize(int64_t size, int64_t dilation, int64_t low, int64_t high);

// How many positions `window` takes in a dimension of `size`.
int64_t WindowCount(int64_t size, const WindowDimension& window);

// Whether `op`, which has an OpKind, is well formed. If not, emits a diagnostic.
mlir::LogicalResult VerifyOp(mlir::Operation* op);

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_TYPING_H_
