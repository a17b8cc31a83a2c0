#include "compiler/lite/builder/values.h"

#include <numeric>

#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tfl/ops.h"

namespace weir::lite {
namespace {

mlir::ShapedType TypeOf(Value x) {
  auto type = llvm::dyn_cast<mlir::TensorType>(x.getType());
  if (!type) Unsupported("an operand is not a tensor");
  return type;
}

}  // namespace

DType DTypeOf(Value x) { return tf::DTypeOf(x.getType()).value_or(DType::kInvalid); }

bool HasRank(Value x) { return llvm::isa<mlir::RankedTensorType>(x.getType()); }

bool HasFixedShape(Value x) { return HasRank(x) && TypeOf(x).hasStaticShape(); }

Ints ShapeOf(Value x) {
  if (!HasRank(x)) Unsupported("the rank of an operand is unknown; give the inputs' shapes");
  return TypeOf(x).getShape().vec();
}

int64_t RankOf(Value x) { return std::ssize(ShapeOf(x)); }

Ints FixedShapeOf(Value x) {
  if (!HasFixedShape(x)) Unsupported("it converts only with fixed shapes");
  return ShapeOf(x);
}

Type WithDType(Value x, DType dtype) {
  const Type element = tf::ElementType(dtype, x.getContext());
  if (!HasRank(x)) return mlir::UnrankedTensorType::get(element);
  const auto type = llvm::cast<mlir::RankedTensorType>(x.getType());
  return mlir::RankedTensorType::get(type.getShape(), element, type.getEncoding());
}

Type WithShape(Value x, const Ints& shape) { return TypeOf(x).clone(shape); }

bool IsKnown(Value x) {
  return x.getDefiningOp<tf::ConstOp>() || tfl::DefinedBy(x, tfl::Kind::kConst) != nullptr;
}

std::optional<Tensor> KnownValue(Value x) {
  if (!IsKnown(x)) return std::nullopt;
  Result<Tensor> value = tf::ToTensor(x.getDefiningOp()->getAttr("value"));
  if (!value.ok()) return std::nullopt;
  return *value;
}

std::optional<double> KnownScalar(Value x) {
  if (!HasFixedShape(x) || TypeOf(x).getNumElements() != 1) return std::nullopt;
  if (!IsFloat(DTypeOf(x)) && !IsInteger(DTypeOf(x))) return std::nullopt;
  const std::optional<Tensor> value = KnownValue(x);
  if (!value) return std::nullopt;
  return value->ToDoubles().front();
}

Ints KnownInts(Value x) {
  const std::optional<Tensor> value = KnownValue(x);
  if (!value) Unsupported("an operand that gives axes or sizes must be a constant");
  return value->ToIntegers();
}

int64_t FromFront(int64_t axis, int64_t rank) {
  Require(axis >= -rank && axis < rank, "axis ", axis, " is out of range for rank ", rank);
  return axis < 0 ? axis + rank : axis;
}

Ints Sequence(int64_t begin, int64_t end) {
  Ints values(std::max<int64_t>(end - begin, 0));
  std::iota(values.begin(), values.end(), begin);
  return values;
}

}  // namespace weir::lite
