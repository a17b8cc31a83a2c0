// The text in which a `tf_type::TensorProtoAttr` holds a quantised constant, for which MLIR has
// no attribute of its own:
//
//   tftensor$dtype: DT_QINT8 tensor_shape { dim { size: 2 } } tensor_content: "\001\377"

#ifndef WEIR_COMPILER_DIALECT_TF_QUANTIZED_CONSTANT_H_
#define WEIR_COMPILER_DIALECT_TF_QUANTIZED_CONSTANT_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "runtime/core/tensor.h"

namespace weir::tf {

std::string PrintQuantizedConstant(const Tensor& tensor);

// Reads `tensor_content` or the `int_val`s. Throws Failure if they do not fit the shape.
Tensor ParseQuantizedConstant(llvm::StringRef text, DType dtype, const Dims& shape);

}  // namespace weir::tf

#endif  // WEIR_COMPILER_DIALECT_TF_QUANTIZED_CONSTANT_H_
