// The inputs that the command line gives, in any kind of file.

#ifndef WEIR_TOOLS_CLI_GIVEN_INPUTS_H_
#define WEIR_TOOLS_CLI_GIVEN_INPUTS_H_

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/driver/description.h"
#include "runtime/core/tensor.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

inline constexpr Flag kInputs = {"--inputs", "IN.npz",
                                 "arrays keyed by the inputs' names; a .json file will do too"};
inline constexpr Flag kInput = {
    "--input", "NAME=FILE.npy",
    "one input, or a JPEG, PNG, WAV or JSON file of it; any tensor may be fed", true};
inline constexpr Flag kPixelRange = {"--pixel-range", "LOW,HIGH",
                                     "the reals for an image's black and white (default: 0,1)"};

// What a file means depends on the dtype and the shape of its input, which are known only once the
// model is open. This makes the tensor then, or throws a Failure.
using GivenInput = std::function<Tensor(const TensorDescription&)>;
using GivenInputs = std::vector<std::pair<std::string, GivenInput>>;

// Throws a Failure if a file cannot be read, and a Misuse if a flag is malformed.
GivenInputs ReadInputs(const Arguments& arguments);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_GIVEN_INPUTS_H_
