#include "compiler/lite/quantize/scheme.h"

#include <climits>

#include "compiler/support/tensor_attribute.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::lite {
namespace {

using mlir::quant::QuantizedType;
using mlir::quant::UniformQuantizedPerAxisType;
using mlir::quant::UniformQuantizedType;

unsigned WidthOf(DType dtype) { return SizeOf(dtype) * CHAR_BIT; }

// The narrowest integer of at least a byte that holds the values.
DType StorageOf(QuantizedType type) {
  const auto width = static_cast<unsigned>(
      std::max<uint64_t>(llvm::PowerOf2Ceil(type.getStorageTypeIntegralWidth()), CHAR_BIT));
  const auto sign = type.isSigned() ? mlir::IntegerType::Signless : mlir::IntegerType::Unsigned;
  return BuiltinDType(mlir::IntegerType::get(type.getContext(), width, sign))
      .value_or(DType::kInvalid);
}

}  // namespace

std::optional<Scheme> Scheme::Of(mlir::Type type) {
  const mlir::Type element = mlir::getElementTypeOrSelf(type);
  if (auto whole = llvm::dyn_cast<UniformQuantizedType>(element)) {
    return Scheme{StorageOf(whole), {static_cast<float>(whole.getScale())}, {whole.getZeroPoint()}};
  }
  auto sliced = llvm::dyn_cast<UniformQuantizedPerAxisType>(element);
  if (!sliced) return std::nullopt;
  return Scheme{StorageOf(sliced),
                {sliced.getScales().begin(), sliced.getScales().end()},
                sliced.getZeroPoints().vec(),
                sliced.getQuantizedDimension()};
}

mlir::Type Scheme::ToElementType(mlir::MLIRContext* context) const {
  const unsigned flags = IsSignedInteger(storage) ? mlir::quant::QuantizationFlags::Signed : 0;
  const mlir::Type stored = mlir::IntegerType::get(context, WidthOf(storage));
  const mlir::Type real = mlir::Float32Type::get(context);
  if (!is_per_axis()) {
    return UniformQuantizedType::get(flags, stored, real, scale(), zero(), least(), greatest());
  }
  const std::vector<double> wide(scales.begin(), scales.end());
  return UniformQuantizedPerAxisType::get(flags, stored, real, wide, zeros, axis, least(),
                                          greatest());
}

int64_t Scheme::least() const {
  return QuantizedType::getDefaultMinimumForInteger(IsSignedInteger(storage), WidthOf(storage));
}

int64_t Scheme::greatest() const {
  return QuantizedType::getDefaultMaximumForInteger(IsSignedInteger(storage), WidthOf(storage));
}

}  // namespace weir::lite
