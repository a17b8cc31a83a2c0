#include "runtime/kernels/array/selection.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"

namespace weir::kernels {
namespace {

Tensor NonZero(const Tensor& x) {
  if (x.dtype() == DType::kBool) return x;
  const int64_t parts = IsComplex(x.dtype()) ? 2 : 1;
  const std::vector<double> values =
      x.Reinterpreted(ComponentType(x.dtype()), {x.size() * parts}).ToDoubles();
  Tensor mask(DType::kBool, x.shape());
  const std::span<bool> set = mask.mutable_values<bool>();
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) set[i / parts] = true;
  }
  return mask;
}

void Where(KernelContext& context) {
  const Tensor mask = NonZero(context.input(0));
  const std::span<const bool> set = mask.values<bool>();
  const Dims& shape = mask.shape();
  Tensor result =
      Tensor::Uninitialized(DType::kInt64, {std::count(set.begin(), set.end(), true), mask.rank()});

  int64_t* next = result.mutable_values<int64_t>().data();
  const int64_t width = shape.empty() ? 0 : shape.back();
  Dims row(std::max<size_t>(shape.size(), 1) - 1);
  for (int64_t first = 0; width > 0 && first < mask.size(); first += width) {
    for (int64_t column = 0; column < width; ++column) {
      if (!set[first + column]) continue;
      for (const int64_t coordinate : row) *next++ = coordinate;
      *next++ = column;
    }
    for (size_t axis = row.size(); axis-- > 0;) {
      if (++row[axis] < shape[axis]) break;
      row[axis] = 0;
    }
  }
  context.SetOutput(0, std::move(result));
}

Tensor SelectV2(const Tensor& condition, const Tensor& when_true, const Tensor& when_false) {
  const Dims shape =
      BroadcastDims(condition.shape(), BroadcastDims(when_true.shape(), when_false.shape()));
  if (condition.size() == 1)
    return Broadcast(condition.scalar<bool>() ? when_true : when_false, shape);

  const Tensor mask = Broadcast(condition, shape);
  const std::span<const bool> set = mask.values<bool>();
  std::vector<int64_t> rows = Iota(mask.size());
  for (int64_t& row : rows) row = set[row] ? row : kNoRow;
  Tensor result = Filled(when_false, shape);
  GatherRows(result, Broadcast(when_true, shape), rows, 1);
  return result;
}

// The older op broadcasts only a scalar condition, or a vector along the first axis.
Tensor Select(const Tensor& condition, const Tensor& when_true, const Tensor& when_false) {
  const Dims& shape = when_true.shape();
  Require(shape == when_false.shape(), "the shapes of ", when_true, " and ", when_false, " differ");
  const bool is_prefix = condition.rank() <= std::min(1, when_true.rank()) &&
                         condition.shape() == Leading(shape, condition.rank());
  Require(is_prefix || condition.shape() == shape, "the condition ", condition, " does not fit ",
          when_true);
  Dims padded = condition.shape();
  padded.resize(shape.size(), 1);
  return SelectV2(condition.Reshaped(padded), when_true, when_false);
}

}  // namespace

Kernel MakeWhere(const KernelNode& /*node*/) { return Where; }

Kernel MakeSelect(const KernelNode& node) {
  return [select = node.op == "Select" ? Select : SelectV2](KernelContext& context) {
    context.SetOutput(0, select(context.input(0), context.input(1), context.input(2)));
  };
}

}  // namespace weir::kernels
