// Products of quantised arrays, in integer arithmetic.
//
// Where both operands have 8 bits, they are multiplied as they are stored, into int32, and their
// zero points become a correction that is constant if the weights are. That is the form for which
// the code generator has fast kernels.

#ifndef WEIR_COMPILER_ALGORITHMS_QUANTIZED_PRODUCT_H_
#define WEIR_COMPILER_ALGORITHMS_QUANTIZED_PRODUCT_H_

#include <optional>

#include "compiler/builder/hlo.h"

namespace weir::hlo {

// Integers that count steps from `zero`, an int32 array that is a scalar or has their rank.
struct Levels {
  Array values;
  Array zero;
};

// The int32 product of the operands' distances from their zeros, plus `bias`, which broadcasts
// against it. A convolution's padding stands for the input's zero.
Array QuantizedDot(const Levels& lhs, const Levels& rhs, const DotAxes& axes,
                   std::optional<Array> bias = std::nullopt);
Array QuantizedConvolution(const Levels& input, const Levels& kernel, ConvolutionOptions options,
                           std::optional<Array> bias = std::nullopt);

// The int8 levels and the float32 scale of each example, found from its own range.
struct QuantizedExamples {
  Levels levels;
  Array scale;
};

// An example spans `axes` of the float32 `x`. Zeros and scales keep those axes, with size 1.
QuantizedExamples QuantizeExamples(Array x, const Ints& axes, bool symmetric);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_QUANTIZED_PRODUCT_H_
