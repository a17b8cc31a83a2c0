// What the two lowerings of UniformQuantizedConvolution share.

#ifndef WEIR_COMPILER_OPS_UNIFORM_QUANTIZATION_H_
#define WEIR_COMPILER_OPS_UNIFORM_QUANTIZATION_H_

#include "compiler/ops/lowering.h"

namespace weir::ops {

// From the attributes and the first two inputs of that op, or of its hybrid form.
hlo::ConvolutionOptions UniformConvolutionOptions(const Lowering& op);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_UNIFORM_QUANTIZATION_H_
