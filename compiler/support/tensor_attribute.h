// Moves numeric types and constants between the runtime and MLIR.

#ifndef WEIR_COMPILER_SUPPORT_TENSOR_ATTRIBUTE_H_
#define WEIR_COMPILER_SUPPORT_TENSOR_ATTRIBUTE_H_

#include <optional>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/tensor.h"

namespace weir {

// The builtin type of a plain dtype: signed integers are signless, bool is i1,
// and a quantised dtype is its integer. Null for strings, resources and variants.
mlir::Type ToBuiltinType(mlir::MLIRContext* context, DType dtype);

// The dtype of a builtin element type, or of a shaped type's elements.
std::optional<DType> BuiltinDType(mlir::Type type);

// A small tensor, or one of a single value, becomes a dense attribute. Any
// other becomes a resource that shares the tensor's elements, so that weights
// are never copied or hashed. `tensor` must be plain data.
mlir::ElementsAttr ToElementsAttr(mlir::MLIRContext* context, const Tensor& tensor);

// The inverse, which does not copy a resource. The result may outlive the context.
Result<Tensor> FromElementsAttr(mlir::Attribute attribute);

// The one value, as a scalar, of a dense attribute whose elements are all alike.
std::optional<Tensor> SplatValue(mlir::Attribute attribute);

}  // namespace weir

#endif  // WEIR_COMPILER_SUPPORT_TENSOR_ATTRIBUTE_H_
