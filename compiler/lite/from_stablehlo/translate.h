// Writes StableHLO as `tfl` ops. It gives a TensorFlow Lite form to every `tf` op that has a
// lowering, without a rule of its own.

#ifndef WEIR_COMPILER_LITE_FROM_STABLEHLO_TRANSLATE_H_
#define WEIR_COMPILER_LITE_FROM_STABLEHLO_TRANSLATE_H_

#include "compiler/lite/builder/builder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::lite {

// What `function` returns for `arguments`. Its types are static or symbolic, and it is used up. Its
// run-time checks are dropped. Throws a Failure for control flow, sorts, most operations on bits,
// and arithmetic on types that LiteRT lacks.
Values TranslateStablehlo(Builder& builder, mlir::func::FuncOp function,
                          mlir::ValueRange arguments);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FROM_STABLEHLO_TRANSLATE_H_
