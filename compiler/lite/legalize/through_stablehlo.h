// Writes a `tf` op as `tfl` ops by way of its StableHLO lowering.

#ifndef WEIR_COMPILER_LITE_LEGALIZE_THROUGH_STABLEHLO_H_
#define WEIR_COMPILER_LITE_LEGALIZE_THROUGH_STABLEHLO_H_

#include "compiler/lite/builder/builder.h"

namespace weir::lite {

// Gives a value for each result of `op` that has users, or throws a Failure. With open dimensions,
// it succeeds only if one lowering serves every size.
Values LegalizeThroughStablehlo(Builder& builder, Operation* op);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LEGALIZE_THROUGH_STABLEHLO_H_
