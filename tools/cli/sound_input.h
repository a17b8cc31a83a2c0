// Fits a WAV file to an input of numbers.

#ifndef WEIR_TOOLS_CLI_SOUND_INPUT_H_
#define WEIR_TOOLS_CLI_SOUND_INPUT_H_

#include <string_view>

#include "compiler/driver/description.h"
#include "runtime/core/tensor.h"

namespace weir::cli {

bool IsSound(std::string_view file);

// Reals from -1 to 1, or the samples' own integers. Channels are mixed if `input` has room for
// only one. A fixed length cuts the sound short, or pads it with silence. Throws a Failure.
Tensor TensorFromSound(std::string_view file, const TensorDescription& input);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_SOUND_INPUT_H_
