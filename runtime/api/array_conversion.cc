#include "runtime/api/array_conversion.h"

#include <vector>

namespace weir {
namespace {

Tensor ConvertIntegers(const Tensor& array, DType wanted) {
  const std::vector<int64_t> values = array.ToIntegers();
  Tensor converted = Tensor::FromIntegers(wanted, array.shape(), values);
  const std::vector<int64_t> kept = converted.ToIntegers();
  const bool both_signed = IsSignedInteger(array.dtype()) && IsSignedInteger(wanted);
  for (size_t i = 0; i < values.size(); ++i) {
    Require(kept[i] == values[i] && (values[i] >= 0 || both_signed), "expected ", wanted,
            ", in which element ", i, " of this ", array.dtype(), " array does not fit");
  }
  return converted;
}

}  // namespace

Tensor ConvertArray(const Tensor& array, DType wanted) {
  const DType given = array.dtype();
  if (given == wanted) return array;
  if (IsQuantized(wanted) && given == ComponentType(wanted)) {
    return array.Reinterpreted(wanted, array.shape());
  }
  if (IsInteger(given) && IsInteger(wanted)) return ConvertIntegers(array, wanted);
  if ((given == DType::kFloat64 && IsFloat(wanted)) ||
      (given == DType::kFloat32 && wanted == DType::kBFloat16)) {
    return Tensor::FromDoubles(wanted, array.shape(), array.ToDoubles());
  }
  if (given == DType::kComplex128 && wanted == DType::kComplex64) {
    const Tensor parts = array.Reinterpreted(DType::kFloat64, {2 * array.size()});
    return ConvertArray(parts, DType::kFloat32).Reinterpreted(wanted, array.shape());
  }
  return array;
}

}  // namespace weir
