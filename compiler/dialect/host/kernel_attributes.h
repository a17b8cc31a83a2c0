// The attributes of a host kernel, as MLIR attributes and as the plain values that it takes.

#ifndef WEIR_COMPILER_DIALECT_HOST_KERNEL_ATTRIBUTES_H_
#define WEIR_COMPILER_DIALECT_HOST_KERNEL_ATTRIBUTES_H_

#include "mlir/IR/BuiltinAttributes.h"
#include "runtime/core/attributes.h"

namespace weir::host {

mlir::DictionaryAttr ToDictionary(const Attributes& attributes, mlir::MLIRContext* context);

// The inverse. Throws a Failure for an attribute that has no plain value.
Attributes FromDictionary(mlir::DictionaryAttr dictionary);

}  // namespace weir::host

#endif  // WEIR_COMPILER_DIALECT_HOST_KERNEL_ATTRIBUTES_H_
