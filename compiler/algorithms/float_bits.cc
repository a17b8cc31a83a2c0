#include "compiler/algorithms/float_bits.h"

#include <cstdint>

#include "compiler/algorithms/precision.h"
#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

// The bits as a signed integer of the same width.
Array BitsOf(Array x) {
  if (x.dtype() == DType::kFloat64) return Bitcast(x, DType::kInt64);
  return Bitcast(x, x.dtype() == DType::kFloat32 ? DType::kInt32 : DType::kInt16);
}

}  // namespace

// Floats are stored as sign and magnitude, so neighbours differ by one in the magnitude. Working
// on the bits throughout keeps subnormal numbers right where the processor flushes them to zero.
Array NextAfter(Array x, Array towards) {
  const Array from = BitsOf(x);
  const Array to = BitsOf(towards);
  const Array magnitude_mask = x.builder().Highest(from.dtype());
  const Array from_magnitude = from & magnitude_mask;
  const Array to_magnitude = to & magnitude_mask;

  const Array shrinks = ((from ^ to) < 0) | (to_magnitude < from_magnitude);
  const Array off_zero = (to & ~magnitude_mask) | 1;
  const Array moved = Select(from_magnitude == 0, off_zero, Select(shrinks, from - 1, from + 1));
  const Array has_arrived = (from == to) | ((from_magnitude | to_magnitude) == 0);
  return Select(IsNan(x) | IsNan(towards), kNan,
                Bitcast(Select(has_arrived, to, moved), x.dtype()));
}

Array TruncateMantissa(Array x, int mantissa_bits) {
  const int dropped = MantissaBits(x.dtype()) - mantissa_bits;
  if (dropped <= 0) return x;
  return Select(IsNan(x), x, Bitcast(BitsOf(x) & -(int64_t{1} << dropped), x.dtype()));
}

}  // namespace weir::hlo
