// Ops that read or write at places that the contents of an operand decide.

#include <algorithm>
#include <utility>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/scalar_body.h"
#include "compiler/reference/strided.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

// The box of `shape` in operand 0 that starts at the operands from `first` on, moved to fit.
Box ClampedBox(Call& call, size_t first, const Dims& shape) {
  const Tensor& operand = call.operands[0];
  Box box = Box::Of(operand.shape());
  for (int axis = 0; axis < operand.rank(); ++axis) {
    const int64_t last = operand.dim(axis) - shape[axis];
    Require(last >= 0, "a slice of ", shape, " does not fit in ", operand);
    box.Narrow(axis, std::clamp<int64_t>(IndexAt(call.operands[first + axis], 0), 0, last),
               shape[axis]);
  }
  return box;
}

// Goes through the index vectors of a gather or scatter, and gives where each slice starts.
class SliceStarts {
 public:
  SliceStarts(const Tensor& indices, int64_t vector_dim, Axes index_map, Axes operand_batching,
              Axes indices_batching)
      : indices_(indices),
        vector_dim_(vector_dim),
        index_map_(index_map),
        operand_batching_(operand_batching),
        indices_batching_(indices_batching),
        batch_(Box::Of(indices.shape()).Along(OtherAxes(indices.rank(), {&vector_dim, 1}))),
        vector_stride_(vector_dim < indices.rank() ? Box::Of(indices.shape()).strides[vector_dim]
                                                   : 0),
        cursor_(batch_) {}

  const Dims& batch_shape() const { return batch_.shape; }

  // Sets the entries of `start` that the next index vector and its batch decide.
  void Next(Dims& start) {
    for (int64_t i = 0; i < std::ssize(index_map_); ++i) {
      start[index_map_[i]] = IndexAt(indices_, cursor_.offset() + i * vector_stride_);
    }
    for (size_t i = 0; i < operand_batching_.size(); ++i) {
      const int64_t axis = indices_batching_[i];
      start[operand_batching_[i]] = cursor_.index()[axis < vector_dim_ ? axis : axis - 1];
    }
    cursor_.Next();
  }

 private:
  const Tensor& indices_;
  int64_t vector_dim_;
  Axes index_map_;
  Axes operand_batching_;
  Axes indices_batching_;
  Box batch_;
  int64_t vector_stride_;
  Cursor cursor_;
};

Dims SliceSizes(Call& call, Axes window_axes, Axes offset_dims) {
  Dims sizes = call.operands.size() == 3 ? call.operands[2].ToIntegers()
                                         : call.Integers("slice_sizes").vec();
  for (size_t i = 0; i < window_axes.size(); ++i) {
    if (sizes[window_axes[i]] == stablehlo::kSymbolicSize) {
      sizes[window_axes[i]] = call.shape()[offset_dims[i]];
    }
  }
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    Require(sizes[axis] >= 0 && sizes[axis] <= call.operands[0].shape()[axis], "a slice of ", sizes,
            " does not fit in ", call.operands[0]);
  }
  return sizes;
}

// Cuts from two boxes, which have the inputs' axes, what lies outside the inputs.
bool ClipWindow(const Dims& start, Box& inputs, Box& updates) {
  for (int64_t axis = 0; axis < std::ssize(start); ++axis) {
    if (start[axis] >= inputs.shape[axis] || start[axis] <= -updates.shape[axis]) {
      return false;
    }
    const int64_t first = std::max<int64_t>(start[axis], 0);
    const int64_t size = std::min(start[axis] + updates.shape[axis], inputs.shape[axis]) - first;
    inputs.Narrow(axis, first, size);
    updates.Narrow(axis, first - start[axis], size);
  }
  return true;
}

void CombineWindow(ScalarBody& body, const Tensors& updates, Cursor from, Tensors& results,
                   Cursor to) {
  const size_t count = results.size();
  for (int64_t element = 0; element < from.count(); ++element, from.Next(), to.Next()) {
    for (size_t i = 0; i < count; ++i) {
      body.argument(i) = Load(results[i], to.offset());
      body.argument(count + i) = Load(updates[i], from.offset());
    }
    body.Run();
    for (size_t i = 0; i < count; ++i) {
      Store(body.result(i), results[i], to.offset());
    }
  }
}

}  // namespace

int64_t IndexAt(const Tensor& indices, int64_t position) {
  const int64_t index = Load(indices, position).integer();
  return index < 0 && indices.dtype() == DType::kUInt64 ? INT64_MAX : index;
}

Tensors kernels::DynamicSlice(Call& call) {
  return {Extract(call.operands[0], ClampedBox(call, 1, call.shape()))};
}

Tensors kernels::DynamicUpdateSlice(Call& call) {
  const Box box = ClampedBox(call, 2, call.operands[1].shape());
  Tensor result = Writable(std::move(call.operands[0]));
  Insert(call.operands[1], result, box);
  return {result};
}

Tensors kernels::Gather(Call& call) {
  const auto numbers = call.Get<stablehlo::GatherDimensionNumbersAttr>("dimension_numbers");
  const Tensor& operand = call.operands[0];
  const Axes offset_dims = numbers.getOffsetDims();
  const Dims window_axes = OtherAxes(
      operand.rank(), Join(numbers.getCollapsedSliceDims(), numbers.getOperandBatchingDims()));
  const Dims sizes = SliceSizes(call, window_axes, offset_dims);
  SliceStarts starts(call.operands[1], numbers.getIndexVectorDim(), numbers.getStartIndexMap(),
                     numbers.getOperandBatchingDims(), numbers.getStartIndicesBatchingDims());

  Dims shape = starts.batch_shape();
  for (size_t i = 0; i < offset_dims.size(); ++i) {
    shape.insert(shape.begin() + offset_dims[i], sizes[window_axes[i]]);
  }
  // From an empty operand there is nothing to read, and what is gathered is unspecified.
  Tensor result(operand.dtype(), shape);
  if (result.size() == 0 || operand.size() == 0) {
    return {result};
  }

  const Box slice = {sizes, Box::Of(operand.shape()).strides};
  Copier copy(slice.Along(window_axes), Box::Of(shape).Along(offset_dims));
  Cursor target(Box::Of(shape).Along(OtherAxes(result.rank(), offset_dims)));
  Dims start(operand.rank());
  for (int64_t i = 0; i < target.count(); ++i, target.Next()) {
    starts.Next(start);
    int64_t offset = 0;
    for (int axis = 0; axis < operand.rank(); ++axis) {
      const int64_t last = operand.shape()[axis] - std::max<int64_t>(sizes[axis], 1);
      offset += std::clamp<int64_t>(start[axis], 0, last) * slice.strides[axis];
    }
    copy(operand, offset, result, target.offset());
  }
  return {result};
}

Tensors kernels::Scatter(Call& call) {
  auto op = call.as<stablehlo::ScatterOp>();
  const stablehlo::ScatterDimensionNumbersAttr numbers = op.dimension_numbers();
  const unsigned count = op->getNumResults();
  Tensors results;
  Tensors updates;
  for (unsigned i = 0; i < count; ++i) {
    results.push_back(Convert(std::exchange(call.operands[i], {}), call.dtype(i)));
    results.back() = Writable(std::move(results.back()));
    updates.push_back(Convert(call.operands[count + 1 + i], call.dtype(i)));
  }
  if (updates[0].size() == 0) {
    return results;
  }

  // One window of the updates, with the axes of the inputs.
  const int rank = results[0].rank();
  const Box all_updates = Box::Of(updates[0].shape());
  const Axes window_dims = numbers.getUpdateWindowDims();
  const Dims window_axes =
      OtherAxes(rank, Join(numbers.getInsertedWindowDims(), numbers.getInputBatchingDims()));
  Box window = {Dims(rank, 1), Dims(rank)};
  for (size_t i = 0; i < window_axes.size(); ++i) {
    window.shape[window_axes[i]] = all_updates.shape[window_dims[i]];
    window.strides[window_axes[i]] = all_updates.strides[window_dims[i]];
  }

  ScalarBody body(op.body(), call.scope);
  SliceStarts starts(call.operands[count], numbers.getIndexVectorDim(),
                     numbers.getScatterDimsToOperandDims(), numbers.getInputBatchingDims(),
                     numbers.getScatterIndicesBatchingDims());
  Cursor batch(all_updates.Along(OtherAxes(updates[0].rank(), window_dims)));
  Dims start(rank);
  for (int64_t i = 0; i < batch.count(); ++i, batch.Next()) {
    starts.Next(start);
    Box from = {window.shape, window.strides, batch.offset()};
    Box to = Box::Of(results[0].shape());
    if (ClipWindow(start, to, from)) {
      CombineWindow(body, updates, Cursor(std::move(from)), results, Cursor(std::move(to)));
    }
  }
  return results;
}

}  // namespace weir::reference
