#include "runtime/kernels/state/variable_updates.h"

#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/array/gather.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/state/variable.h"

namespace weir::kernels {
namespace {

// Without a combiner, the updates replace the values.
void Scatter(std::optional<Combiner> combiner, Tensor& value, const Slices& slices,
             const Tensor& updates) {
  RequireUpdates(slices, updates);
  if (!combiner) return ScatterRows(value, slices.rows, updates, slices.row_size);

  std::vector<int64_t> targets = slices.rows;
  std::vector<int64_t> sources = Iota(std::ssize(targets));
  std::erase_if(sources, [&](int64_t i) { return targets[i] == kNoRow; });
  std::erase(targets, kNoRow);
  CombineRows(*combiner, value, targets, updates, sources, slices.row_size);
}

}  // namespace

Kernel MakeAccumulateVariable(const KernelNode& node) {
  const Combiner combiner = CombinerNamedIn(node.op).value_or(Combiner::kAdd);
  return [combiner](KernelContext& context) {
    ObjectOf<Variable>(context.input(0)).Update([&](Tensor& value) {
      CombineInto(combiner, value, context.input(1));
    });
  };
}

Kernel MakeResourceScatter(const KernelNode& node) {
  return [combiner = CombinerNamedIn(node.op)](KernelContext& context) {
    const Tensor indices = context.input(1).Reshaped(Joined(context.input(1).shape(), {1}));
    const Tensor& updates = context.input(2);
    ObjectOf<Variable>(context.input(0)).Update([&](Tensor& value) {
      const Slices slices = AddressSlices(value, indices, /*ignore_bad_indices=*/false);
      Scatter(combiner, value, slices,
              updates.rank() == 0 ? Broadcast(updates, slices.shape) : updates);
    });
  };
}

Kernel MakeResourceScatterNd(const KernelNode& node) {
  return [combiner = CombinerNamedIn(node.op),
          ignore = IgnoresBadIndices(node)](KernelContext& context) {
    ObjectOf<Variable>(context.input(0)).Update([&](Tensor& value) {
      Scatter(combiner, value, AddressSlices(value, context.input(1), ignore), context.input(2));
    });
  };
}

Kernel MakeResourceCountUpTo(const KernelNode& node) {
  return [limit = node.attributes.Get<int64_t>("limit")](KernelContext& context) {
    ObjectOf<Variable>(context.input(0)).Update([&](Tensor& value) {
      const int64_t count = ScalarInteger(value, "resource");
      if (count >= limit)
        FailWith(StatusCode::kOutOfRange, "the counter reached its limit of ", limit);
      const Dims next = {count + 1};
      context.SetOutput(0, std::exchange(value, Tensor::FromIntegers(value.dtype(), {}, next)));
    });
  };
}

}  // namespace weir::kernels
