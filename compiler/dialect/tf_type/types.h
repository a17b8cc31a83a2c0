// TensorFlow's element types, and questions about tensor types that use them.
//
//   StringType      !tf_type.string
//   QuantizedType   !tf_type.qint8 ... !tf_type.quint16
//   ResourceType    !tf_type.resource, !tf_type.resource<tensor<2xf32>>
//   VariantType     !tf_type.variant, !tf_type.variant<tensor<?xf32>>
//   RefType         !tf_type.f32ref ...

#ifndef WEIR_COMPILER_DIALECT_TF_TYPE_TYPES_H_
#define WEIR_COMPILER_DIALECT_TF_TYPE_TYPES_H_

#include "mlir/IR/BuiltinTypes.h"

#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/tf_type/types.h.inc"

namespace weir::tf_type {

// Whether `type`, a tensor type or an element type, is of that kind.
bool IsRef(mlir::Type type);
bool IsResource(mlir::Type type);
bool IsVariant(mlir::Type type);

// `type`, a tensor type or an element type, with `f32ref` turned into `f32`
// and so on. Any other type comes back as it is.
mlir::Type DropRef(mlir::Type type);

// What a resource or a variant (or a tensor of them) holds, or null unless it
// names exactly one type.
mlir::TensorType SubtypeOf(mlir::Type type);

// Whether some tensor has both types at run time, references aside.
bool AreCompatible(mlir::Type a, mlir::Type b);

// The most precise tensor type that covers both `a` and `b`, whose element
// types must be compatible.
mlir::Type Join(mlir::Type a, mlir::Type b);

}  // namespace weir::tf_type

#endif  // WEIR_COMPILER_DIALECT_TF_TYPE_TYPES_H_
