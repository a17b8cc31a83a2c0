#include "compiler/expand/bit_patterns.h"

#include <climits>
#include <cstdint>

#include "compiler/builder/elementwise.h"

namespace weir::expand {

int BitWidth(DType dtype) { return dtype == DType::kBool ? 1 : CHAR_BIT * SizeOf(dtype); }

DType UnsignedLike(DType dtype) {
  switch (SizeOf(dtype)) {
    case sizeof(uint8_t):
      return DType::kUInt8;
    case sizeof(uint16_t):
      return DType::kUInt16;
    case sizeof(uint32_t):
      return DType::kUInt32;
    default:
      return DType::kUInt64;
  }
}

hlo::Array ToBits(hlo::Array x) {
  const DType bits = UnsignedLike(x.dtype());
  return x.dtype() == DType::kBool ? hlo::Convert(x, bits) : hlo::Bitcast(x, bits);
}

hlo::Array FromBits(hlo::Array bits, DType dtype) {
  if (dtype == DType::kBool) {
    return (bits & 1) != 0;
  }
  return hlo::Bitcast(hlo::Convert(bits, UnsignedLike(dtype)), dtype);
}

hlo::Array SignBit(hlo::Array x) { return (ToBits(x) >> (BitWidth(x.dtype()) - 1)) != 0; }

}  // namespace weir::expand
