// Each of these looks at one `tf` op, and if that ends the spelling of a builtin, makes the builtin
// in front of it and returns what replaces its results. Otherwise it returns nothing, or throws a
// Failure.

#ifndef WEIR_COMPILER_LITE_FUSION_FUSIONS_H_
#define WEIR_COMPILER_LITE_FUSION_FUSIONS_H_

#include "compiler/lite/builder/builder.h"  // IWYU pragma: export

namespace weir::lite {

// GELU in its exact and its tanh form, and hard-swish, however the arithmetic is arranged.
Values FuseActivation(Operation* op);

// SpaceToBatchND, a convolution and BatchToSpaceND.
Values FuseDilatedConvolution(Operation* op);

// A WhileRegion that steps an LSTM cell along a sequence, as Keras writes it, once its lists have
// been lowered and its invariants hoisted. A result without users gets a null value.
Values FuseLstmLoop(Operation* op);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FUSION_FUSIONS_H_
