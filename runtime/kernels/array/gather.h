// Kernels that read or write a tensor of any dtype at computed indices.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_GATHER_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_GATHER_H_

#include <cstdint>
#include <vector>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves Gather and GatherV2.
Kernel MakeGather(const KernelNode& node);
Kernel MakeGatherNd(const KernelNode& node);
Kernel MakeTensorScatterUpdate(const KernelNode& node);

// For strings only. Those that go to one place are joined.
Kernel MakeScatterNd(const KernelNode& node);

Kernel MakeOneHot(const KernelNode& node);

// The slices of a tensor that the innermost vectors of an index tensor address.
struct Slices {
  // Their numbers, if the tensor is seen as rows of `row_size` elements; kNoRow if out of range.
  std::vector<int64_t> rows;
  int64_t row_size = 0;
  // The shape of all of them together.
  Dims shape;
};

// An index that is out of range throws Failure, unless `ignore_bad_indices` is set.
Slices AddressSlices(const Tensor& tensor, const Tensor& indices, bool ignore_bad_indices);

// Whether the node's `bad_indices_policy`, if it has one, is to ignore them.
bool IgnoresBadIndices(const KernelNode& node);

// Throws Failure unless there is an update for each element of the slices.
void RequireUpdates(const Slices& slices, const Tensor& updates);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_GATHER_H_
