// Rounds the weights and the bias of a layer whose activations are int8.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_INTEGER_LAYERS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_INTEGER_LAYERS_H_

#include <optional>
#include <span>

#include "compiler/lite/quantize/scheme.h"
#include "mlir/IR/Operation.h"

namespace weir::lite {

// `op` has the weighted form, with finite constants. The weights keep their `trained` scheme if
// LiteRT's kernel can take it. Given `input_means`, one for each channel of the input, the bias
// makes up for the shift that rounding the weights gives the mean of each output.
void QuantizeWeightsAndBias(mlir::Operation* op, float input_scale,
                            const std::optional<Scheme>& trained,
                            std::span<const double> input_means);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_INTEGER_LAYERS_H_
