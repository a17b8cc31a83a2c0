// The codes of element types in a TensorFlow Lite file.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_TENSOR_TYPE_H_
#define WEIR_COMPILER_FORMATS_TFLITE_TENSOR_TYPE_H_

#include <optional>

#include "compiler/formats/tflite/schema_generated.h"
#include "runtime/core/dtype.h"

namespace weir::tflite {

std::optional<schema::TensorType> ToTensorType(DType dtype);
std::optional<DType> FromTensorType(schema::TensorType type);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_TENSOR_TYPE_H_
