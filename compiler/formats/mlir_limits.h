// The limits that MLIR's parser lacks. It trusts its text, and would overflow the stack, or spend
// gigabytes or hours, on a small file.

#ifndef WEIR_COMPILER_FORMATS_MLIR_LIMITS_H_
#define WEIR_COMPILER_FORMATS_MLIR_LIMITS_H_

#include <string_view>

#include "mlir/IR/Operation.h"

namespace weir::formats {

// Both throw a Failure.

// Bounds nesting, aliases and the length of words, before the text is parsed.
void RequireModestText(std::string_view text);

// Bounds the rank and the size of every shape, before verifiers compute with them.
void RequireModestShapes(mlir::Operation* root);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_MLIR_LIMITS_H_
