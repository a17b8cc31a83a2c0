// Moves dtypes and constants between the runtime and the `tf` dialect. Unlike
// compiler/support/tensor_attribute.h, it knows strings, handles and quantised types.

#ifndef WEIR_COMPILER_DIALECT_TF_VALUES_H_
#define WEIR_COMPILER_DIALECT_TF_VALUES_H_

#include <optional>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/attributes.h"
#include "runtime/core/tensor.h"

namespace weir::tf {

// Null for kInvalid.
mlir::Type ElementType(DType dtype, mlir::MLIRContext* context);

// The dtype of an element type or of a tensor type's elements. A reference has its value's.
std::optional<DType> DTypeOf(mlir::Type type);

mlir::TensorType ToTensorType(const PartialShape& shape, mlir::Type element);
PartialShape ShapeOf(mlir::ShapedType type);

// The `value` of a `tf.Const`. Large numeric tensors are shared, not copied. Null for resources
// and variants, which have no constants.
mlir::ElementsAttr ToAttribute(const Tensor& tensor, mlir::MLIRContext* context);
Result<Tensor> ToTensor(mlir::Attribute attribute);

}  // namespace weir::tf

#endif  // WEIR_COMPILER_DIALECT_TF_VALUES_H_
