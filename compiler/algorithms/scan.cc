#include "compiler/algorithms/scan.h"

#include "compiler/builder/hlo.h"

namespace weir::hlo {

Array Scan(Array x, int64_t axis, const Operand& identity, const Combiner& combine,
           ScanOptions options) {
  axis = CanonicalAxis(axis, x.rank());
  const Dim& length = x.dim(axis);

  // Moves the elements `distance` places in the direction of the scan.
  const auto shifted = [&](Array y, Array distance) {
    if (options.reverse) {
      return DynamicSliceInDim(PadInDim(y, identity, axis, 0, length), axis, distance, length);
    }
    return DynamicSliceInDim(PadInDim(y, identity, axis, length, 0), axis, length - distance,
                             length);
  };

  // After a pass at distance d, each element covers 2d inputs. Being a loop in the program, it
  // serves any length.
  const auto pass = [&](const Arrays& state) -> Arrays {
    return {combine(shifted(state[0], state[1]), state[0]), state[1] * 2};
  };
  const auto is_partial = [&](const Arrays& state) { return state[1] < length; };
  const Array one = x.builder().Scalar(DType::kInt64, 1);
  return While({options.exclusive ? shifted(x, one) : x, one}, is_partial, pass)[0];
}

}  // namespace weir::hlo
