#include "compiler/algorithms/ranking.h"

#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

// Two plain reductions, the extreme and then its first position, vectorise better than one over
// pairs.
Array ArgExtreme(Array x, int64_t axis, Array worst, Array (*reduce)(Array, const Ints&)) {
  Builder& builder = x.builder();
  const Ints axes = {CanonicalAxis(axis, x.rank())};
  Require(x.dim(axis) > 0, "axis ", axis, " of ", x, " is empty");

  const Array keys = IsFloat(x.dtype()) ? Select(IsNan(x), worst, x) : x;
  const Array is_extreme = keys == KeepDims(reduce(keys, axes), axes);
  const DType dtype = x.dim(axis) <= INT32_MAX ? DType::kInt32 : DType::kInt64;
  const Array positions = builder.Iota(dtype, x.shape(), axes[0]);
  return ReduceMin(Select(is_extreme, positions, builder.Highest(dtype)), axes);
}

Array RanksAbove(const Arrays& a, const Arrays& b) {
  const Array is_greater = a[0] > b[0];
  return IsFloat(a[0].dtype()) ? is_greater | (IsNan(a[0]) & !IsNan(b[0])) : is_greater;
}

}  // namespace

Array ArgMax(Array x, int64_t axis, DType index_dtype) {
  return Convert(ArgExtreme(x, axis, x.builder().Lowest(x.dtype()), ReduceMax), index_dtype);
}

Array ArgMin(Array x, int64_t axis, DType index_dtype) {
  return Convert(ArgExtreme(x, axis, x.builder().Highest(x.dtype()), ReduceMin), index_dtype);
}

Ranking TopK(Array x, const Dim& k) {
  Require(x.rank() >= 1, "the input must have at least one axis");
  Require(k >= 0 && k <= x.dim(-1), "k is ", k, ", but must be between 0 and ", x.dim(-1));
  const int64_t last = x.rank() - 1;
  const Array positions = x.builder().Iota(DType::kInt32, x.shape(), last);
  const Arrays sorted = Sort({x, positions}, last, RanksAbove);
  return {.values = SliceInDim(sorted[0], last, 0, k),
          .indices = SliceInDim(sorted[1], last, 0, k)};
}

// A binary search whose interval has one length for all values, so they advance in lockstep.
Array SearchSorted(Array sorted, Array values, InsertionSide side) {
  Builder& builder = sorted.builder();
  const int64_t last = sorted.rank() - 1;

  const auto halve = [&](const Arrays& state) -> Arrays {
    const Array start = state[0];
    const Array candidates = state[1];
    const Array half = candidates / 2;
    const Array probe = Take(sorted, start + (half - 1), last, /*batch_dims=*/last);
    const Array lies_beyond = side == InsertionSide::kBefore ? probe < values : !(values < probe);
    return {Select(lies_beyond, start + half, start), candidates - half};
  };
  const Arrays whole = {builder.Zeros(DType::kInt32, values.shape()),
                        builder.Scalar(DType::kInt32, sorted.dim(last) + 1)};
  return While(whole, [](const Arrays& state) { return state[1] > 1; }, halve)[0];
}

}  // namespace weir::hlo
