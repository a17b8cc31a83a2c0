// Reads the type and the elements of a tensor in a TensorFlow Lite file. Errors are thrown as a
// Failure.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_READ_TENSOR_H_
#define WEIR_COMPILER_FORMATS_TFLITE_READ_TENSOR_H_

#include "compiler/formats/tflite/file.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/attributes.h"
#include "runtime/core/tensor.h"

namespace weir::tflite {

// 4-bit integers are widened to int8.
DType ReadDType(schema::TensorType type);

// As the file declares it, with open dimensions.
PartialShape ReadShape(const schema::Tensor& tensor);

// The dtype, or a quantised type that it stores.
mlir::Type ReadElementType(const schema::Tensor& tensor, mlir::MLIRContext* context);

// Shares the file's bytes where it can. A sparse constant is made dense.
Tensor ReadConstant(const File& file, const schema::Tensor& tensor);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_READ_TENSOR_H_
