// Ops that work on the bits of their operands. Elements are little-endian.

#include <cstdint>

#include "compiler/algorithms/precision.h"
#include "compiler/expand/bit_patterns.h"
#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;

// Where in a wide word each narrow element along the last axis of `shape` begins.
Array Positions(hlo::Builder& builder, DType wide, const hlo::Shape& shape, DType narrow) {
  return builder.Iota(wide, shape, shape.rank() - 1) * BitWidth(narrow);
}

Array ChangeWidth(Array x, DType dtype) {
  if (BitWidth(dtype) < BitWidth(x.dtype())) {
    const Array words = hlo::ExpandDims(ToBits(x), -1);
    const hlo::Shape shape = Join(x.shape(), {BitWidth(x.dtype()) / BitWidth(dtype)});
    return FromBits(words >> Positions(x.builder(), words.dtype(), shape, dtype), dtype);
  }
  const Array pieces = hlo::Convert(ToBits(x), UnsignedLike(dtype));
  const Array placed = pieces << Positions(x.builder(), pieces.dtype(), x.shape(), x.dtype());
  return FromBits(hlo::Reduce(placed, 0, {x.rank() - 1}, hlo::Or), dtype);
}

// complex128 to two complex64, or back.
Array ChangeComplexWidth(Array x, const hlo::ArrayType& result) {
  const Array parts = hlo::Stack({hlo::Real(x), hlo::Imag(x)}, -1);
  const Array others = hlo::Bitcast(parts, ComponentType(result.dtype));
  return hlo::Complex(hlo::IndexInDim(others, -1, 0), hlo::IndexInDim(others, -1, 1));
}

// The high word of the product of two uint64.
Array UnsignedHigh(Array a, Array b) {
  constexpr int kHalf = 32;
  constexpr uint64_t kLow = UINT32_MAX;
  const Array first = (a >> kHalf) * (b & kLow) + (((a & kLow) * (b & kLow)) >> kHalf);
  const Array second = (a & kLow) * (b >> kHalf) + (first & kLow);
  return (a >> kHalf) * (b >> kHalf) + (first >> kHalf) + (second >> kHalf);
}

}  // namespace

Arrays decompose::BitcastConvert(Original& op) {
  return {IsComplex(op.dtype()) ? ChangeComplexWidth(op.input(), op.results[0])
                                : ChangeWidth(op.input(), op.dtype())};
}

Arrays decompose::MultiplyHigh(Original& op) {
  const Array a = op.input(0);
  const Array b = op.input(1);
  const bool is_signed = IsSignedInteger(op.dtype());
  const DType wide = is_signed ? DType::kInt64 : DType::kUInt64;
  if (op.dtype() != wide) {
    const Array product = hlo::Convert(a, wide) * hlo::Convert(b, wide);
    return {hlo::Convert(product >> BitWidth(op.dtype()), op.dtype())};
  }
  const Array high = FromBits(UnsignedHigh(ToBits(a), ToBits(b)), wide);
  return {is_signed ? high - hlo::Select(a < 0, b, 0) - hlo::Select(b < 0, a, 0) : high};
}

Arrays decompose::ReducePrecision(Original& op) {
  const Array x = op.input();
  const int width = BitWidth(x.dtype());
  const int own_mantissa = hlo::MantissaBits(x.dtype());
  const int own_exponent = width - 1 - own_mantissa;
  const int64_t mantissa = op.Integer("mantissa_bits");
  const int64_t exponent = op.Integer("exponent_bits");
  const uint64_t sign_mask = uint64_t{1} << (width - 1);
  Array size = ToBits(x) & (sign_mask - 1);

  // To nearest, ties to even. A carry into the exponent is just what is wanted.
  if (const int64_t dropped = own_mantissa - mantissa; dropped > 0) {
    const Array is_odd = (size >> dropped) & 1;
    const uint64_t below_half = (uint64_t{1} << (dropped - 1)) - 1;
    size = (size + below_half + is_odd) >> dropped << dropped;
  }
  if (exponent < own_exponent) {
    const uint64_t own_bias = (uint64_t{1} << (own_exponent - 1)) - 1;
    const uint64_t bias = (uint64_t{1} << (exponent - 1)) - 1;
    const uint64_t infinity = (2 * own_bias + 1) << own_mantissa;
    const Array biased = size >> own_mantissa;
    size = hlo::Select(biased > own_bias + bias, infinity, size);
    size = hlo::Select(biased <= own_bias - bias, 0, size);
  }
  const Array rounded = FromBits(size | (ToBits(x) & sign_mask), x.dtype());
  const Array nan = mantissa == 0 ? hlo::ScalarLike(x, hlo::kInfinity) : x;
  return {hlo::Select(hlo::IsNan(x), nan, rounded)};
}

}  // namespace weir::expand
