// Chooses schemes, and rounds constants to them.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_LEVELS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_LEVELS_H_

#include "compiler/lite/quantize/distribution.h"
#include "compiler/lite/quantize/scheme.h"
#include "runtime/core/tensor.h"

namespace weir::lite {

// The int8 scheme that spans `range` and holds 0 exactly.
Scheme SchemeSpanning(Range range);

// The same real numbers in int8 or uint8. `scheme` has 8 bits.
Scheme StoredAs(DType storage, Scheme scheme);

// The int8 scheme, from -127 to 127, of the finite float32 `weights`. With an axis, each slice
// along it has its own scale.
Scheme SymmetricScheme(const Tensor& weights, int axis = Scheme::kWholeTensor);

// Between float32 and the stored integers.
Tensor Quantize(const Tensor& real, const Scheme& scheme);
Tensor Dequantize(const Tensor& stored, const Scheme& scheme);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_LEVELS_H_
