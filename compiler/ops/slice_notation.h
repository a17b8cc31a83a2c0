// The meaning of StridedSlice's masks, which spell an index such as x[1, ..., ::-1, None].

#ifndef WEIR_COMPILER_OPS_SLICE_NOTATION_H_
#define WEIR_COMPILER_OPS_SLICE_NOTATION_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/builder/dim.h"
#include "runtime/core/attributes.h"

namespace weir::ops {

// One term of the index. Every kind but kNewAxis applies to the next axis of the input.
struct SliceTerm {
  enum class Kind : uint8_t { kWhole, kRange, kIndex, kNewAxis };

  Kind kind = Kind::kWhole;
  int64_t position = 0;  // Where `begin`, `end` and `strides` hold a kRange's or kIndex's numbers.
  bool has_begin = false;
  bool has_end = false;
};

// The terms for an input of this rank, with the ellipsis spelled out. `count` is the length of
// `begin`. Throws Failure for two ellipses, or more indices than axes.
std::vector<SliceTerm> SliceTerms(const Attributes& masks, int64_t count, int64_t rank);

// The `count` elements that a range selects, in ascending order: `first`, `first + step`, ...
struct Progression {
  hlo::Dim first = 0;
  hlo::Dim count = 0;
  int64_t step = 1;
  bool is_reversed = false;  // They are selected in descending order.

  // One past the last of them.
  hlo::Dim Limit() const;
};

// Python's begin:end:stride on an axis of this size. Throws Failure if `stride` is zero.
Progression SelectRange(const std::optional<hlo::Dim>& begin, const std::optional<hlo::Dim>& end,
                        int64_t stride, const hlo::Dim& size);

// Python's index, counted from the front. Throws Failure if it is out of range.
hlo::Dim SelectIndex(const hlo::Dim& index, const hlo::Dim& size);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_SLICE_NOTATION_H_
