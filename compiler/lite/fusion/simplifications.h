// Each of these looks at one `tfl` op of one result, and returns a better value for that result, or
// null. It may change the ops that only this one uses.

#ifndef WEIR_COMPILER_LITE_FUSION_SIMPLIFICATIONS_H_
#define WEIR_COMPILER_LITE_FUSION_SIMPLIFICATIONS_H_

#include "compiler/lite/builder/builder.h"  // IWYU pragma: export

namespace weir::lite {

// A constant that is added, subtracted, multiplied or divided by goes into the layer before.
Value FoldIntoLayer(Operation* op);
// An activation goes into the op before.
Value FuseActivationIntoProducer(Operation* op);
// A layer takes in the scale, or a convolution the padding, that comes before it.
Value AbsorbInputScale(Operation* op);
Value AbsorbPadding(Operation* op);

// Reshapes and transposes merge, and those of constants are done at once.
Value SimplifyMovement(Operation* op);
// Arithmetic with constants that changes nothing goes, and clamps become the ReLU that they are.
Value SimplifyArithmetic(Operation* op);
// Leaky and parametric ReLUs, and L2 normalisation, become one op each.
Value RecognizeBuiltin(Operation* op);

// An op of that kind with no fused activation, and with a constant on one side.
struct WithConstant {
  explicit operator bool() const { return x != nullptr; }

  Value x;
  Value constant;
};
// The constant may be on the left only if the op is commutative.
WithConstant MatchWithConstant(Value result, Kind kind);

bool HasNoActivation(Operation* op);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FUSION_SIMPLIFICATIONS_H_
