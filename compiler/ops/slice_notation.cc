#include "compiler/ops/slice_notation.h"

#include <algorithm>
#include <string_view>

#include "runtime/core/status.h"

namespace weir::ops {

using hlo::Dim;
using Kind = SliceTerm::Kind;

std::vector<SliceTerm> SliceTerms(const Attributes& masks, int64_t count, int64_t rank) {
  constexpr int64_t kMaskBits = 32;
  Require(count < kMaskBits, "a slice has at most ", kMaskBits - 1, " terms, but this has ", count);

  std::vector<SliceTerm> terms;
  std::optional<int64_t> ellipsis;
  int64_t open_axes = rank;
  for (int64_t i = 0; i < count; ++i) {
    const auto has = [&](std::string_view mask) {
      return (masks.Get<int64_t>(mask) >> i & 1) != 0;
    };
    if (has("ellipsis_mask")) {
      Require(!ellipsis, "a slice may have only one ellipsis");
      ellipsis = std::ssize(terms);
    } else if (has("new_axis_mask")) {
      terms.push_back({.kind = Kind::kNewAxis});
    } else {
      terms.push_back({.kind = has("shrink_axis_mask") ? Kind::kIndex : Kind::kRange,
                       .position = i,
                       .has_begin = !has("begin_mask"),
                       .has_end = !has("end_mask")});
      --open_axes;
    }
  }
  Require(open_axes >= 0, "the slice indexes ", rank - open_axes, " axes, but the input has ",
          rank);
  terms.insert(terms.begin() + ellipsis.value_or(std::ssize(terms)), open_axes, SliceTerm());
  return terms;
}

Dim Progression::Limit() const {
  return step == 1 || count == 0 ? first + count : first + (count - 1) * step + 1;
}

Progression SelectRange(const std::optional<Dim>& begin, const std::optional<Dim>& end,
                        int64_t stride, const Dim& size) {
  Require(stride != 0, "a stride must not be zero");
  const bool is_reversed = stride < 0;
  const int64_t step = is_reversed ? -std::max(stride, -INT64_MAX) : stride;

  // Turns a bound into a fence between elements, in [0, size]. Going down, a bound is the
  // element below its fence.
  const int64_t shift = is_reversed ? 1 : 0;
  const auto fence = [&](const std::optional<Dim>& bound, const Dim& otherwise) -> Dim {
    if (!bound) return otherwise;
    if (*bound >= 0) return *bound > size - shift ? size : *bound + shift;
    return *bound + size < 0 ? 0 : *bound + size + shift;
  };
  const Dim low = fence(is_reversed ? end : begin, 0);
  const Dim high = fence(is_reversed ? begin : end, size);
  if (high < low) return {};
  if (step == 1) return {.first = low, .count = high - low, .is_reversed = is_reversed};
  if (high == low) return {};

  const Dim gaps = (high - low - 1) / step;
  return {.first = is_reversed ? high - 1 - gaps * step : low,
          .count = gaps + 1,
          .step = KnownEqual(gaps, 0) ? 1 : step,
          .is_reversed = is_reversed};
}

Dim SelectIndex(const Dim& index, const Dim& size) {
  Dim position = index < 0 ? index + size : index;
  Require(position >= 0 && position < size, "index ", index,
          " is out of range for an axis of size ", size);
  return position;
}

}  // namespace weir::ops
