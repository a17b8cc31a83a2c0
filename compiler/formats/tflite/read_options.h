// Reads the options of an operator in a TensorFlow Lite file.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_READ_OPTIONS_H_
#define WEIR_COMPILER_FORMATS_TFLITE_READ_OPTIONS_H_

#include <cstdint>
#include <vector>

#include "compiler/dialect/tfl/builtins.h"
#include "compiler/formats/tflite/file.h"
#include "mlir/IR/Builders.h"

namespace weir::tflite {

struct Options {
  mlir::NamedAttrList attributes;
  // The subgraphs that the operator runs. All are in range.
  std::vector<uint32_t> subgraphs;
};

// Gives every option of `builtin` a value. Throws a Failure if one is damaged.
Options ReadOptions(const File& file, const schema::Operator& op, const tfl::Builtin& builtin,
                    mlir::Builder builder);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_READ_OPTIONS_H_
