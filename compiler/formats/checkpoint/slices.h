// The boxes into which a checkpoint cuts a partitioned variable.

#ifndef WEIR_COMPILER_FORMATS_CHECKPOINT_SLICES_H_
#define WEIR_COMPILER_FORMATS_CHECKPOINT_SLICES_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::formats {

struct SliceExtent {
  static constexpr int64_t kWhole = -1;

  bool operator==(const SliceExtent&) const = default;

  int64_t start = 0;
  int64_t length = kWhole;
};

// One extent for each dimension.
using Slice = std::vector<SliceExtent>;

// Parses RestoreV2's "10 4 0,5:-", whose leading numbers must be `shape`. Empty text is the whole
// tensor. Throws a Failure.
Slice ParseSlice(std::string_view text, const Dims& shape);

// The key under which the index holds that slice of the tensor `name`.
std::string SliceKey(std::string_view name, const Slice& slice);

struct SavedSlice {
  Slice slice;
  std::function<Tensor()> read;
};

// Cuts `wanted` from a tensor of `shape` that was saved as `parts`, reading only those that it
// touches. Throws a Failure if they do not cover it.
Tensor AssembleSlice(DType dtype, const Dims& shape, const Slice& wanted,
                     const std::vector<SavedSlice>& parts);

// Overwrites that slice of `whole` with `part`. Throws a Failure if they differ in shape.
void FillSlice(Tensor& whole, const Slice& slice, const Tensor& part);

// The shape of that slice of a tensor of `shape`.
Dims ShapeOfSlice(const Slice& slice, const Dims& shape);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_CHECKPOINT_SLICES_H_
