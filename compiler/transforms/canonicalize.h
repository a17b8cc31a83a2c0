// tf-canonicalize: removes ops that change nothing or that nothing uses, in one sweep.
//
//   "tf.Neg"("tf.Neg"("tf.Identity"(%x)))   ->   %x
//   "tf.If"(dense<true>, %x)                ->   a call of the first branch
//
// Every rewrite is exact: `x + 0.0` and `x * 0.0` stay, for the sake of -0.0 and NaN.

#ifndef WEIR_COMPILER_TRANSFORMS_CANONICALIZE_H_
#define WEIR_COMPILER_TRANSFORMS_CANONICALIZE_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateCanonicalizePass();

// The earlier value that the only result of `op` equals by one of these rules, or null.
mlir::Value EqualValue(mlir::Operation* op);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CANONICALIZE_H_
