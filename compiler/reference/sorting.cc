// Sorting, which is always stable.

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/scalar_body.h"
#include "compiler/reference/strided.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using Precedes = llvm::function_ref<bool(int64_t, int64_t)>;

// A merge sort. Unlike the library's sorts, it stays in bounds even if `precedes` is no ordering.
void MergeSort(Dims& items, Precedes precedes) {
  const size_t count = items.size();
  Dims merged(count);
  for (size_t run = 1; run < count; run *= 2) {
    for (size_t begin = 0; begin < count; begin += 2 * run) {
      const size_t middle = std::min(begin + run, count);
      const size_t end = std::min(middle + run, count);
      size_t left = begin;
      size_t right = middle;
      for (size_t next = begin; next < end; ++next) {
        const bool takes_right =
            right < end && (left == middle || precedes(items[right], items[left]));
        merged[next] = items[takes_right ? right++ : left++];
      }
    }
    items.swap(merged);
  }
}

// For each element of the sorted tensor, where in the tensor of `shape` it comes from.
Dims SortedOrder(Call& call, const Dims& shape, int64_t axis, Precedes precedes) {
  const Box whole = Box::Of(shape);
  Dims order(ElementCount(shape));
  Dims line(order.empty() ? 0 : shape[axis]);
  Cursor lines(whole.Along(OtherAxes(std::ssize(shape), {&axis, 1})));
  for (int64_t done = 0; done < lines.count() && !line.empty(); ++done, lines.Next()) {
    call.scope.context().ThrowIfStopped();
    for (int64_t i = 0; i < std::ssize(line); ++i) {
      line[i] = lines.offset() + i * whole.strides[axis];
    }
    MergeSort(line, precedes);
    for (int64_t i = 0; i < std::ssize(line); ++i) {
      order[lines.offset() + i * whole.strides[axis]] = line[i];
    }
  }
  return order;
}

Tensor Permuted(const Tensor& tensor, const Dims& order) {
  Tensor result = Tensor::Uninitialized(tensor.dtype(), tensor.shape());
  const size_t bytes = SizeOf(tensor.dtype());
  for (size_t i = 0; i < order.size(); ++i) {
    std::memcpy(result.mutable_data() + i * bytes, tensor.data() + order[i] * bytes, bytes);
  }
  return result;
}

}  // namespace

Tensors kernels::Sort(Call& call) {
  auto op = call.as<stablehlo::SortOp>();
  ScalarBody comparator(op.comparator(), call.scope);
  const Dims order = SortedOrder(call, call.shape(), op.dimension(), [&](int64_t a, int64_t b) {
    for (size_t i = 0; i < call.operands.size(); ++i) {
      comparator.argument(2 * i) = Load(call.operands[i], a);
      comparator.argument(2 * i + 1) = Load(call.operands[i], b);
    }
    comparator.Run();
    return comparator.result().bits() != 0;
  });
  Tensors results;
  for (const Tensor& operand : call.operands) {
    results.push_back(Permuted(operand, order));
  }
  return results;
}

Tensors kernels::TopK(Call& call) {
  const Tensor& operand = call.operands[0];
  const int axis = operand.rank() - 1;
  const Family family = FamilyOf(operand.dtype());
  Dims order = SortedOrder(call, operand.shape(), axis, [&](int64_t a, int64_t b) {
    return TotalOrder(Load(operand, a), Load(operand, b), family) > 0;
  });
  const Tensor values = Permuted(operand, order);
  for (int64_t& index : order) {
    index %= operand.dim(axis);
  }
  Box best = Box::Of(operand.shape());
  best.Narrow(axis, 0, call.Integer("k"));
  return {Extract(values, best),
          Extract(Tensor::FromIntegers(DType::kInt32, operand.shape(), order), best)};
}

}  // namespace weir::reference
