// The attributes, enumerations and types of the stablehlo dialect.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_ATTRIBUTES_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_ATTRIBUTES_H_

#include "compiler/dialect/stablehlo/enums.h.inc"  // IWYU pragma: export
#include "mlir/IR/Attributes.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/Types.h"

#define GET_ATTRDEF_CLASSES
#include "compiler/dialect/stablehlo/attributes.h.inc"  // IWYU pragma: export

#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/stablehlo/types.h.inc"  // IWYU pragma: export

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_ATTRIBUTES_H_
