#include "compiler/support/tensor_attribute.h"

#include <cstring>

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir {
namespace {

constexpr int64_t kLargestDenseBytes = 1024;

// Remembers which tensor each resource of a context shares, so that reading one
// back gives an owner for its elements and making it twice gives one attribute.
// A dialect is the only state that a context can carry.
class SharedTensors : public mlir::Dialect {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SharedTensors)

  explicit SharedTensors(mlir::MLIRContext* context)
      : Dialect(getDialectNamespace(), context, mlir::TypeID::get<SharedTensors>()) {}
  static constexpr llvm::StringLiteral getDialectNamespace() { return "weir_tensors"; }

  mlir::ElementsAttr Share(mlir::ShapedType type, const Tensor& tensor,
                           llvm::ArrayRef<char> bytes) {
    std::scoped_lock lock(mutex_);
    mlir::ElementsAttr& attribute = attributes_[{tensor.data(), type}];
    if (!attribute) {
      const size_t alignment = SizeOf(ComponentType(tensor.dtype()));
      attribute = mlir::DenseResourceElementsAttr::get(
          type, "weights", mlir::UnmanagedAsmResourceBlob::allocateWithAlign(bytes, alignment));
      tensors_[attribute] = tensor;
    }
    return attribute;
  }

  Tensor Find(mlir::Attribute attribute) {
    std::scoped_lock lock(mutex_);
    return tensors_.lookup(attribute);
  }

 private:
  std::mutex mutex_;
  llvm::DenseMap<std::pair<const void*, mlir::Type>, mlir::ElementsAttr> attributes_;
  llvm::DenseMap<mlir::Attribute, Tensor> tensors_;
};

Tensor CopyOf(DType dtype, const Dims& shape, llvm::ArrayRef<char> bytes) {
  Require(ElementCount(shape) * SizeOf(dtype) == std::ssize(bytes), "a constant of type ", dtype,
          shape, " has ", bytes.size(), " bytes");
  Tensor tensor = Tensor::Uninitialized(dtype, shape);
  std::ranges::copy(bytes, reinterpret_cast<char*>(tensor.mutable_data()));
  return tensor;
}

Tensor FromDense(mlir::DenseElementsAttr dense, DType dtype, const Dims& shape) {
  if (dtype != DType::kBool && !dense.isSplat()) return CopyOf(dtype, shape, dense.getRawData());
  Tensor tensor = Tensor::Uninitialized(dtype, shape);
  if (dtype == DType::kBool) {
    llvm::copy(dense.getValues<bool>(), tensor.mutable_values<bool>().begin());
    return tensor;
  }
  const int size = SizeOf(dtype);
  for (int64_t i = 0; i < tensor.size(); ++i) {
    std::memcpy(tensor.mutable_data() + i * size, dense.getRawData().data(), size);
  }
  return tensor;
}

}  // namespace

mlir::Type ToBuiltinType(mlir::MLIRContext* context, DType dtype) {
  mlir::Builder builder(context);
  if (IsQuantized(dtype)) dtype = ComponentType(dtype);
  if (IsSignedInteger(dtype)) return builder.getIntegerType(8 * SizeOf(dtype));
  if (IsUnsignedInteger(dtype)) return builder.getIntegerType(8 * SizeOf(dtype), false);
  if (IsComplex(dtype)) return mlir::ComplexType::get(ToBuiltinType(context, ComponentType(dtype)));
  switch (dtype) {
    case DType::kBool:
      return builder.getI1Type();
    case DType::kFloat16:
      return builder.getF16Type();
    case DType::kBFloat16:
      return builder.getBF16Type();
    case DType::kFloat32:
      return builder.getF32Type();
    case DType::kFloat64:
      return builder.getF64Type();
    default:
      return {};
  }
}

std::optional<DType> BuiltinDType(mlir::Type type) {
  type = mlir::getElementTypeOrSelf(type);
  if (type.isF32()) return DType::kFloat32;
  if (type.isF64()) return DType::kFloat64;
  if (type.isF16()) return DType::kFloat16;
  if (type.isBF16()) return DType::kBFloat16;
  if (auto complex = mlir::dyn_cast<mlir::ComplexType>(type)) {
    if (complex.getElementType().isF32()) return DType::kComplex64;
    if (complex.getElementType().isF64()) return DType::kComplex128;
  }
  auto integer = mlir::dyn_cast<mlir::IntegerType>(type);
  switch (integer ? integer.getWidth() : 0) {
    case 1:
      return DType::kBool;
    case 8:
      return integer.isUnsigned() ? DType::kUInt8 : DType::kInt8;
    case 16:
      return integer.isUnsigned() ? DType::kUInt16 : DType::kInt16;
    case 32:
      return integer.isUnsigned() ? DType::kUInt32 : DType::kInt32;
    case 64:
      return integer.isUnsigned() ? DType::kUInt64 : DType::kInt64;
    default:
      return std::nullopt;
  }
}

mlir::ElementsAttr ToElementsAttr(mlir::MLIRContext* context, const Tensor& tensor) {
  auto type = mlir::RankedTensorType::get(tensor.shape(), ToBuiltinType(context, tensor.dtype()));
  if (tensor.dtype() == DType::kBool) {
    std::span<const bool> values = tensor.values<bool>();
    return mlir::DenseElementsAttr::get(type, llvm::ArrayRef(values.data(), values.size()));
  }
  const llvm::ArrayRef bytes(reinterpret_cast<const char*>(tensor.data()), tensor.byte_size());
  if (tensor.byte_size() <= kLargestDenseBytes) {
    return mlir::DenseElementsAttr::getFromRawBuffer(type, bytes);
  }
  const int size = SizeOf(tensor.dtype());
  if (bytes.drop_front(size) == bytes.drop_back(size)) {
    return mlir::DenseElementsAttr::getFromRawBuffer(type, bytes.take_front(size));
  }
  return context->getOrLoadDialect<SharedTensors>()->Share(type, tensor, bytes);
}

Result<Tensor> FromElementsAttr(mlir::Attribute attribute) {
  return Capture([&] {
    auto elements = mlir::dyn_cast_if_present<mlir::ElementsAttr>(attribute);
    Require(elements && BuiltinDType(elements.getType()), "the constant is not a numeric tensor");
    const DType dtype = BuiltinDType(elements.getType()).value_or(DType::kInvalid);
    const Dims shape = elements.getShapedType().getShape().vec();
    if (auto dense = mlir::dyn_cast<mlir::DenseElementsAttr>(attribute)) {
      return FromDense(dense, dtype, shape);
    }

    if (auto* shared = attribute.getContext()->getLoadedDialect<SharedTensors>()) {
      if (Tensor tensor = shared->Find(attribute); tensor.valid()) {
        return tensor.dtype() == dtype ? tensor : tensor.Reinterpreted(dtype, shape);
      }
    }
    auto resource = mlir::dyn_cast<mlir::DenseResourceElementsAttr>(attribute);
    Require(resource && resource.getRawHandle().getBlob(), "the constant's values are missing");
    return CopyOf(dtype, shape, resource.getRawHandle().getBlob()->getData());
  });
}

std::optional<Tensor> SplatValue(mlir::Attribute attribute) {
  auto dense = mlir::dyn_cast_if_present<mlir::DenseElementsAttr>(attribute);
  if (!dense || !dense.isSplat() || dense.empty()) return std::nullopt;
  std::optional<DType> dtype = BuiltinDType(dense.getType());
  if (!dtype) return std::nullopt;
  return FromDense(dense.resizeSplat(dense.getType().clone(llvm::ArrayRef<int64_t>())), *dtype, {});
}

}  // namespace weir
