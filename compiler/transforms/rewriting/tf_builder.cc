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

Value TfBuilder::Int(int64_t value) {
  return Constant(Tensor::Scalar(static_cast<int32_t>(value)));
}

Value TfBuilder::Ints(ArrayRef<int64_t> values) {
  std::vector<int32_t> narrow;
  for (const int64_t value : values) {
    narrow.push_back(mlir::ShapedType::isDynamic(value) ? -1 : static_cast<int32_t>(value));
  }
  return Constant(Tensor::Vector(narrow));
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
