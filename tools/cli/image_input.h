// Fits a JPEG or PNG file to an input of numbers.

#ifndef WEIR_TOOLS_CLI_IMAGE_INPUT_H_
#define WEIR_TOOLS_CLI_IMAGE_INPUT_H_

#include <string_view>

#include "compiler/driver/description.h"
#include "runtime/core/tensor.h"

namespace weir::cli {

// The real numbers that stand for black and for white.
struct PixelRange {
  double black = 0;
  double white = 1;
};

bool IsImage(std::string_view file);

// A batch of one, with the channels, the layout and the size that `input` declares. Integers are
// from 0 to 255, or for int8 from -128 to 127. Throws a Failure.
Tensor TensorFromImage(std::string_view file, const TensorDescription& input, PixelRange range);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_IMAGE_INPUT_H_
