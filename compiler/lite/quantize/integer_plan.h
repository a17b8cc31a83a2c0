// Decides which ops of a function run on int8, and the scheme of each of their tensors.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_INTEGER_PLAN_H_
#define WEIR_COMPILER_LITE_QUANTIZE_INTEGER_PLAN_H_

#include "compiler/lite/quantize/distribution.h"
#include "compiler/lite/quantize/scheme.h"
#include "compiler/lite/quantize/weights.h"
#include "llvm/ADT/DenseMap.h"

namespace weir::lite {

using Schemes = llvm::DenseMap<mlir::Value, Scheme>;

// All that is known of the float32 tensors of a function.
struct Evidence {
  // The model itself rounds these, having been trained with FakeQuant nodes.
  Schemes trained;
  llvm::DenseMap<mlir::Value, Distribution> observed;
};

// Removes each `tfl.quantize` that only feeds a `tfl.dequantize`, and notes the schemes of the
// tensors that they rounded. Such a constant is rounded in place.
void TakeTrainedSchemes(mlir::func::FuncOp function, Evidence& evidence);

struct IntegerPlan {
  OpSet ops;
  // Of the operands and results of `ops`, but for constants. Other tensors may have one too.
  Schemes schemes;
};

// An op stays in float if it is `kept`, has no int8 kernel, lacks a range for one of its tensors,
// computes shapes or indices, or adds a mask so large that no other operand would survive.
IntegerPlan PlanIntegers(mlir::func::FuncOp function, const Evidence& evidence, const OpSet& kept,
                         bool has_integer_inputs);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_INTEGER_PLAN_H_
