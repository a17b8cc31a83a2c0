// TensorFlow's kinds of attribute that MLIR's builtin dialect lacks.
//
//   ShapeAttr         #tf_type.shape<?x3>, #tf_type.shape<*>
//   FuncAttr          #tf_type.func<@f, {T = f32}>
//   PlaceholderAttr   #tf_type.placeholder<"T">
//   TensorProtoAttr   #tf_type<tensor_proto : "0x..."> : tensor<2x!tf_type.qint8>

#ifndef WEIR_COMPILER_DIALECT_TF_TYPE_ATTRIBUTES_H_
#define WEIR_COMPILER_DIALECT_TF_TYPE_ATTRIBUTES_H_

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

#define GET_ATTRDEF_CLASSES
#include "compiler/dialect/tf_type/attributes.h.inc"

#endif  // WEIR_COMPILER_DIALECT_TF_TYPE_ATTRIBUTES_H_
