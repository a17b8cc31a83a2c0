// Reads a TensorFlow Lite file into the `tfl` dialect.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_READER_H_
#define WEIR_COMPILER_FORMATS_TFLITE_READER_H_

#include <span>
#include <string>

#include "compiler/formats/tflite/file.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace weir::tflite {

// A verified module, with a public function for each of `entries`, in order, and a private one for
// each subgraph that these run. Its constants share the file's bytes.
//
// A builtin that the dialect lacks is a
// `tfl.custom`, and an op of TensorFlow's own is a `tf` op. Throws a Failure.
mlir::OwningOpRef<mlir::ModuleOp> Read(const File& file, std::span<const Entry> entries,
                                       mlir::MLIRContext& context);

// "CONV_2D", a custom operator's code, or "BUILTIN_203" for one that the dialect lacks.
std::string OperatorName(const File& file, const schema::Operator& op);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_READER_H_
