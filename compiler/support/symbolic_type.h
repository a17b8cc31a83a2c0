// Tensor types whose dimensions are expressions of run-time symbols:
//
//   tensor<?x?x8xf32, affine_map<()[s0, s1] -> (s0, s1 * 2, 8)>>
//
// Equal extents give the same type, and a type with none but constants has no encoding.

#ifndef WEIR_COMPILER_SUPPORT_SYMBOLIC_TYPE_H_
#define WEIR_COMPILER_SUPPORT_SYMBOLIC_TYPE_H_

#include <optional>
#include <span>

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/extent.h"

namespace weir {

mlir::AffineMap ToAffineMap(mlir::MLIRContext* context, std::span<const Extent> extents);
// Absent if the map has dimensions, overflows or divides by zero.
std::optional<Extents> FromAffineMap(mlir::AffineMap map);

mlir::RankedTensorType SymbolicTensorType(std::span<const Extent> shape, mlir::Type element);
// Absent unless `type` is a tensor type that is static or symbolic.
std::optional<Extents> SymbolicShape(mlir::Type type);

}  // namespace weir

#endif  // WEIR_COMPILER_SUPPORT_SYMBOLIC_TYPE_H_
