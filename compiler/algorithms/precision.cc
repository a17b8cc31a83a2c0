#include "compiler/algorithms/precision.h"

#include <cmath>

#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

struct FloatFormat {
  int mantissa_bits;
  int max_exponent;
};

FloatFormat FormatOf(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return {.mantissa_bits = 10, .max_exponent = 15};
    case DType::kBFloat16:
      return {.mantissa_bits = 7, .max_exponent = 127};
    case DType::kFloat32:
      return {.mantissa_bits = 23, .max_exponent = 127};
    case DType::kFloat64:
      return {.mantissa_bits = 52, .max_exponent = 1023};
    default:
      Fail("expected a floating dtype, got ", dtype);
  }
}

}  // namespace

int MantissaBits(DType dtype) { return FormatOf(dtype).mantissa_bits; }

double Epsilon(DType dtype) { return std::ldexp(1.0, -MantissaBits(dtype)); }

double LargestFinite(DType dtype) {
  return std::ldexp(2 - Epsilon(dtype), FormatOf(dtype).max_exponent);
}

Array Widen(Array x) {
  const bool is_narrow = x.dtype() == DType::kFloat16 || x.dtype() == DType::kBFloat16;
  return is_narrow ? Convert(x, DType::kFloat32) : x;
}

}  // namespace weir::hlo
