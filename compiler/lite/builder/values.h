// Questions about the tensors of a function that is on its way from `tf` to `tfl`.

#ifndef WEIR_COMPILER_LITE_BUILDER_VALUES_H_
#define WEIR_COMPILER_LITE_BUILDER_VALUES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"
#include "runtime/core/tensor.h"

namespace weir::lite {

using mlir::Operation;
using mlir::Type;
using mlir::Value;
using Ints = std::vector<int64_t>;
using Values = llvm::SmallVector<Value, 2>;

// In a shape: a size that is known only at run time.
inline constexpr int64_t kOpen = mlir::ShapedType::kDynamic;

DType DTypeOf(Value x);
bool HasRank(Value x);
bool HasFixedShape(Value x);

// These are Unsupported if the rank, or for the last any size, is unknown.
Ints ShapeOf(Value x);
int64_t RankOf(Value x);
Ints FixedShapeOf(Value x);

// The type of `x` with other elements, or another shape.
Type WithDType(Value x, DType dtype);
Type WithShape(Value x, const Ints& shape);

// The elements of a `tf` or `tfl` constant.
bool IsKnown(Value x);
std::optional<Tensor> KnownValue(Value x);
// The number in a constant of one real element.
std::optional<double> KnownScalar(Value x);
// The elements of an integer constant. Unsupported if `x` is no constant.
Ints KnownInts(Value x);

// `axis`, counted from the front. Fails if it is out of range.
int64_t FromFront(int64_t axis, int64_t rank);
// begin, begin + 1, ... end - 1.
Ints Sequence(int64_t begin, int64_t end);
// The elements of `values` at these positions.
template <typename T>
std::vector<T> Pick(const std::vector<T>& values, llvm::ArrayRef<int64_t> positions) {
  std::vector<T> picked;
  for (const int64_t position : positions) picked.push_back(values.at(position));
  return picked;
}

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_BUILDER_VALUES_H_
