#include "compiler/bridge/tpu/tiling.h"

#include "llvm/Support/MathExtras.h"

namespace weir::tpu {
namespace {

using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::RankedTensorType;
using mlir::Type;
using mlir::Value;

// The size of a dimension, or ShapedType::kDynamic.
int64_t SizeOf(Type type, size_t axis) {
  const auto ranked = llvm::dyn_cast<RankedTensorType>(type);
  return ranked ? ranked.getDimSize(axis) : mlir::ShapedType::kDynamic;
}

// `type`, with one of its sizes changed if it is known.
Type Resize(Type type, size_t axis, llvm::function_ref<int64_t(int64_t)> change) {
  const int64_t size = SizeOf(type, axis);
  if (mlir::ShapedType::isDynamic(size)) return type;
  const auto ranked = llvm::cast<RankedTensorType>(type);
  SmallVector<int64_t> shape(ranked.getShape());
  shape[axis] = change(size);
  return ranked.clone(shape);
}

Value Int64s(TfBuilder& builder, ArrayRef<int64_t> shape, ArrayRef<int64_t> values) {
  return builder.Constant(Tensor::FromIntegers(DType::kInt64, shape.vec(), values.vec()));
}

Value Pad(TfBuilder& builder, Value value, size_t axis, int64_t padding) {
  const int64_t rank = llvm::cast<RankedTensorType>(value.getType()).getRank();
  SmallVector<int64_t> paddings(2 * rank);
  paddings[(2 * axis) + 1] = padding;
  const Type type = Resize(value.getType(), axis, [&](int64_t size) { return size + padding; });
  return builder.Op("Pad", type, {value, Int64s(builder, {rank, 2}, paddings)});
}

mlir::ValueRange Split(TfBuilder& builder, Value value, size_t axis, int64_t parts) {
  const Type type = Resize(value.getType(), axis, [&](int64_t size) { return size / parts; });
  const mlir::Attribute count = builder.getI32IntegerAttr(static_cast<int32_t>(parts));
  return builder
      .Node("Split", SmallVector<Type>(parts, type),
            {builder.Int(static_cast<int64_t>(axis)), value},
            builder.getNamedAttr("num_split", count))
      ->getResults();
}

Value Concatenate(TfBuilder& builder, ArrayRef<Value> parts, size_t axis) {
  const Type type =
      Resize(parts.front().getType(), axis, [&](int64_t size) { return size * std::ssize(parts); });
  Values operands = {builder.Int(static_cast<int64_t>(axis))};
  llvm::append_range(operands, parts);
  return builder.Op("Concat", type, operands);
}

}  // namespace

Type TileType(Type whole, const Sharding& sharding) {
  for (const auto [axis, parts] : llvm::enumerate(sharding.tiles())) {
    whole = Resize(whole, axis, [&](int64_t size) { return llvm::divideCeilSigned(size, parts); });
  }
  return whole;
}

mlir::FailureOr<Values> SplitIntoTiles(TfBuilder& builder, Value whole, const Sharding& sharding) {
  Values tiles = {whole};
  for (const auto [axis, parts] : llvm::enumerate(sharding.tiles())) {
    if (parts == 1) continue;
    const int64_t size = SizeOf(whole.getType(), axis);
    const int64_t padding = mlir::ShapedType::isDynamic(size) ? 0 : (parts - size % parts) % parts;
    if (padding != 0 && !llvm::cast<RankedTensorType>(whole.getType()).hasStaticShape()) {
      return mlir::emitError(whole.getLoc(), "incorrect input sharding configuration received. ")
             << axis << "-th dimension of the input must be evenly divisible by " << parts;
    }
    for (const Value tile : std::exchange(tiles, {})) {
      const Value padded = padding == 0 ? tile : Pad(builder, tile, axis, padding);
      llvm::append_range(tiles, Split(builder, padded, axis, parts));
    }
  }
  return tiles;
}

Value JoinTiles(TfBuilder& builder, Values tiles, const Sharding& sharding, Type whole) {
  for (const size_t axis : llvm::reverse(llvm::seq(sharding.tiles().size()))) {
    const int64_t parts = sharding.tiles()[axis];
    if (parts == 1) continue;
    const Values smaller = std::exchange(tiles, {});
    for (ArrayRef<Value> rest = smaller; !rest.empty(); rest = rest.drop_front(parts)) {
      tiles.push_back(Concatenate(builder, rest.take_front(parts), axis));
    }
  }
  if (tiles.front().getType() == whole) return tiles.front();

  const auto type = llvm::cast<RankedTensorType>(whole);
  const Value start = Int64s(builder, type.getRank(), SmallVector<int64_t>(type.getRank()));
  const auto sizes = llvm::map_to_vector(
      type.getShape(), [](int64_t size) { return mlir::ShapedType::isDynamic(size) ? -1 : size; });
  return builder.Op("Slice", whole, {tiles.front(), start, Int64s(builder, type.getRank(), sizes)});
}

}  // namespace weir::tpu
