// Tensors that are written as JSON.

#ifndef WEIR_TOOLS_CLI_JSON_INPUT_H_
#define WEIR_TOOLS_CLI_JSON_INPUT_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::cli {

// These throw a Failure that says what is wrong, and where.

// A number, a boolean or a string, or nested arrays of one of them. The dtype is `wanted`, or one
// that ConvertArray turns into that.
Tensor TensorFromJson(std::string_view text, DType wanted);

// The keys of an object in alphabetical order, each with the text of its value.
std::vector<std::pair<std::string, std::string>> SplitJsonObject(std::string_view text);

bool IsJson(std::string_view text);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_JSON_INPUT_H_
