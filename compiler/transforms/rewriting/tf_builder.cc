#include "compiler/transforms/rewriting/tf_builder.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {

using llvm::ArrayRef;
using mlir::NamedAttribute;
using mlir::RankedTensorType;
using mlir::Value;

namespace {

// In int32, unless a value does not fit.
Tensor IndexTensor(Dims shape, ArrayRef<int64_t> values) {
  const bool fits = llvm::all_of(values, llvm::isInt<32>);
  return Tensor::FromIntegers(fits ? DType::kInt32 : DType::kInt64, std::move(shape), values);
}

}  // namespace

Value TfBuilder::Op(llvm::StringRef op_type, mlir::Type type, mlir::ValueRange operands,
                    ArrayRef<NamedAttribute> attributes) {
  return Node(op_type, type, operands, attributes)->getResult(0);
}

mlir::Operation* TfBuilder::Node(llvm::StringRef op_type, mlir::TypeRange types,
                                 mlir::ValueRange operands, ArrayRef<NamedAttribute> attributes) {
  return tf::CreateOp(*this, location_, op_type, types, operands, attributes);
}

Value TfBuilder::Constant(const Tensor& tensor) {
  return create<tf::ConstOp>(location_, tf::ToAttribute(tensor, getContext()));
}

Value TfBuilder::Int(int64_t value) { return Constant(IndexTensor({}, value)); }

Value TfBuilder::Ints(ArrayRef<int64_t> values) {
  Dims known(values.begin(), values.end());
  std::ranges::replace(known, mlir::ShapedType::kDynamic, -1);
  return Constant(IndexTensor({std::ssize(known)}, known));
}

Value TfBuilder::Reshape(Value x, ArrayRef<int64_t> shape) {
  const auto type = llvm::cast<RankedTensorType>(x.getType());
  if (type.getShape() == shape) return x;
  return Op("Reshape", type.clone(shape), {x, Ints(shape)});
}

Value TfBuilder::Transpose(Value x, ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation)) return x;
  const auto type = llvm::cast<RankedTensorType>(x.getType());
  llvm::SmallVector<int64_t> shape;
  for (const int64_t axis : permutation) shape.push_back(type.getDimSize(axis));
  return Op("Transpose", type.clone(shape), {x, Ints(permutation)});
}

std::optional<std::vector<int64_t>> ConstantInts(Value value) {
  auto constant = SkipIdentities(value).getDefiningOp<tf::ConstOp>();
  if (!constant || !constant.getValue().getElementType().isInteger()) return std::nullopt;
  Result<std::vector<int64_t>> values =
      Capture([&] { return tf::ToTensor(constant.getValue())->ToIntegers(); });
  return values.ok() ? std::optional(*values) : std::nullopt;
}

}  // namespace weir
