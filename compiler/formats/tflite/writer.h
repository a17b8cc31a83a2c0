// Writes a module of `tfl` ops as a TensorFlow Lite file.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_WRITER_H_
#define WEIR_COMPILER_FORMATS_TFLITE_WRITER_H_

#include <cstdint>
#include <string>

#include "mlir/IR/BuiltinOps.h"
#include "runtime/core/status.h"

namespace weir::tflite {

// A FlatBuffer holds less than 2 GiB.
inline constexpr int64_t kMaxInlineBytes = 2'000'000'000;

// Each function becomes a subgraph: those with a signature first, and otherwise in the module's
// order. Equal constants are stored once. If they come to more than `max_inline_bytes`, they follow
// the FlatBuffer instead of being in it.
Result<std::string> WriteModel(mlir::ModuleOp module, int64_t max_inline_bytes = kMaxInlineBytes);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_WRITER_H_
