#include "compiler/codegen/emit/narrow_floats.h"

#include "compiler/codegen/emit/lanes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace weir::codegen {
namespace {

namespace arith = ::mlir::arith;

constexpr int kSignShift = 16;
constexpr int kFloat32Infinity = 0x7f800000;

constexpr int kFloat16Sign = 0x8000;
constexpr int kFloat16Infinity = 0x7c00;
constexpr int kFloat16Nan = 0x7e00;
constexpr int kFloat16SmallestNormal = 0x0400;
constexpr int kFloat16DroppedBits = 13;
constexpr int kFloat16Rebias = (127 - 15) << 23;

constexpr int kBfloat16DroppedBits = 16;
constexpr int kBfloat16DroppedMask = 0xffff;
constexpr int kBfloat16QuietBit = 0x40;

Lanes ToWord(Lanes bits) { return bits.Cast<arith::ExtUIOp>(bits.builder().getI32Type()); }
Lanes ToHalfWord(Lanes bits) { return bits.Cast<arith::TruncIOp>(bits.builder().getI16Type()); }

Lanes ShiftRightToNearestEven(Lanes bits, int count) {
  const int nearly_half = (1 << (count - 1)) - 1;
  return (bits + nearly_half + ((bits >> count) & 1)) >> count;
}

}  // namespace

Lanes DecodeFloat16(Lanes bits) {
  mlir::Builder& types = bits.builder();
  if (bits.target().has_half_conversions) {
    return bits.Cast<arith::BitcastOp>(types.getF16Type()).Cast<arith::ExtFOp>(types.getF32Type());
  }

  const Lanes magnitude = ToWord(bits) & (kFloat16Sign - 1);
  const Lanes shifted = magnitude << kFloat16DroppedBits;
  const Lanes normal =
      Select(magnitude >= kFloat16Infinity, shifted | kFloat32Infinity, shifted + kFloat16Rebias);
  const Lanes subnormal = (magnitude.Cast<arith::SIToFPOp>(types.getF32Type()) * 0x1p-24).Bits();
  const Lanes sign = (ToWord(bits) & kFloat16Sign) << kSignShift;
  return (Select(magnitude < kFloat16SmallestNormal, subnormal, normal) | sign).AsFloat();
}

Lanes EncodeFloat16(Lanes x) {
  if (x.target().has_half_conversions) {
    return x.Cast<arith::TruncFOp>(x.builder().getF16Type()).Bits();
  }

  // Next to 0.5, float32 has the spacing of float16's subnormals.
  const Lanes subnormal = (Abs(x) + 0.5).Bits() - x.Constant(0.5).Bits();
  const Lanes normal = ShiftRightToNearestEven(Abs(x).Bits() - kFloat16Rebias, kFloat16DroppedBits);
  const Lanes magnitude =
      Select(Abs(x) < 0x1p-14, subnormal, AtMost(normal, normal.Constant(kFloat16Infinity)));
  const Lanes sign = (x.Bits() >> kSignShift) & kFloat16Sign;
  return ToHalfWord(Select(IsNan(x), kFloat16Nan, magnitude) | sign);
}

Lanes DecodeBfloat16(Lanes bits) { return (ToWord(bits) << kBfloat16DroppedBits).AsFloat(); }

Lanes EncodeBfloat16(Lanes x) {
  // A NaN keeps its bits if they fit, so that moving one never changes it.
  const Lanes kept = x.Bits() >> kBfloat16DroppedBits;
  const Lanes nan = Select((x.Bits() & kBfloat16DroppedMask) == 0, kept, kept | kBfloat16QuietBit);
  return ToHalfWord(Select(IsNan(x), nan, ShiftRightToNearestEven(x.Bits(), kBfloat16DroppedBits)));
}

}  // namespace weir::codegen
