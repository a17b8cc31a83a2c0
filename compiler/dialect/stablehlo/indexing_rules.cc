// Typing rules of gather and scatter, whose dimension numbers mirror each other.

#include <cstdint>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {
namespace {

using Axes = llvm::ArrayRef<int64_t>;

// The dimension numbers of either op. A gather's result and a scatter's updates are the "slices".
struct Indexing {
  Axes window_dims;     // Of the slices: those that run along a slice.
  Axes collapsed_dims;  // Of the operand: those that a slice drops.
  Axes operand_batching_dims;
  Axes indices_batching_dims;
  Axes index_map;  // The operand dimension that each entry of an index vector is for.
  int64_t index_vector_dim;

  bool IsInWindow(int64_t operand_axis) const {
    return !llvm::is_contained(collapsed_dims, operand_axis) &&
           !llvm::is_contained(operand_batching_dims, operand_axis);
  }
};

// Checks what both ops ask, and gives the shape of the indices without their vector dimension.
Sizes CheckIndexing(const Indexing& numbers, const Sizes& operand, const Sizes& indices) {
  const auto rank = static_cast<int64_t>(operand.size());
  const auto indices_rank = static_cast<int64_t>(indices.size());
  const int64_t vector_dim = numbers.index_vector_dim;
  Require(operand.size() == numbers.window_dims.size() + numbers.collapsed_dims.size() +
                                numbers.operand_batching_dims.size(),
          "the window, collapsed and batching dimensions must add up to the operand's rank");
  Require(vector_dim >= 0 && vector_dim <= indices_rank, "index_vector_dim is outside the indices");
  Require(llvm::is_sorted(numbers.window_dims) && llvm::is_sorted(numbers.collapsed_dims) &&
              llvm::is_sorted(numbers.operand_batching_dims),
          "the window, collapsed and batching dimensions must be sorted");
  RequireAxes("the list of collapsed and batching dimensions", rank, numbers.collapsed_dims,
              numbers.operand_batching_dims);
  RequireAxes("the list of indexed and batching dimensions", rank, numbers.index_map,
              numbers.operand_batching_dims);
  RequireAxes("the list of the indices' batching and vector dimensions", indices_rank,
              numbers.indices_batching_dims, vector_dim < indices_rank ? Axes(vector_dim) : Axes());
  Merge(vector_dim < indices_rank ? indices[vector_dim] : 1,
        static_cast<int64_t>(numbers.index_map.size()),
        "the sizes of an index vector and of the index map");

  Require(numbers.operand_batching_dims.size() == numbers.indices_batching_dims.size(),
          "the operand and the indices must have as many batching dimensions");
  for (size_t i = 0; i < numbers.operand_batching_dims.size(); ++i) {
    Merge(operand[numbers.operand_batching_dims[i]], indices[numbers.indices_batching_dims[i]],
          "the sizes of a batching dimension");
  }

  Sizes batch = indices;
  if (vector_dim < indices_rank) {
    batch.erase(batch.begin() + vector_dim);
  }
  RequireAxes("the list of window dimensions",
              static_cast<int64_t>(batch.size() + numbers.window_dims.size()), numbers.window_dims);
  return batch;
}

// The shape of the slices, given their size along each operand dimension.
Sizes ShapeOfSlices(const Indexing& numbers, Sizes batch, const Sizes& slice_sizes) {
  const int64_t* position = numbers.window_dims.begin();
  for (int64_t axis = 0; axis < static_cast<int64_t>(slice_sizes.size()); ++axis) {
    if (numbers.IsInWindow(axis)) {
      batch.insert(batch.begin() + *position++, slice_sizes[axis]);
    }
  }
  return batch;
}

Sizes CheckSliceSizes(Typing& op, const Indexing& numbers) {
  if (op.operand_count() == 3) {
    op.RequireIndexVector(2, op.rank(), "slice_sizes");
    return Sizes(op.rank(), kDynamic);
  }
  Sizes sizes(op.IntegersOfSize("slice_sizes", op.rank()));
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    if (sizes[axis] == kSymbolicSize && numbers.IsInWindow(axis) && op.declared().getEncoding()) {
      sizes[axis] = kDynamic;
      continue;
    }
    const int64_t limit = op.shape()[axis];
    Require(sizes[axis] >= 0 && (limit == kDynamic || sizes[axis] <= limit), "a slice of ",
            sizes[axis], " does not fit in dimension ", axis);
    Require(numbers.IsInWindow(axis) || sizes[axis] <= 1, "dimension ", axis,
            " is dropped, so its slice size must be at most 1");
  }
  return sizes;
}

}  // namespace

void Gather(Typing& op) {
  const auto given = op.Get<GatherDimensionNumbersAttr>("dimension_numbers");
  const Indexing numbers = {given.getOffsetDims(),          given.getCollapsedSliceDims(),
                            given.getOperandBatchingDims(), given.getStartIndicesBatchingDims(),
                            given.getStartIndexMap(),       given.getIndexVectorDim()};
  op.RequireIntegers(1, "start_indices");
  const Sizes batch = CheckIndexing(numbers, op.shape(0), op.shape(1));
  op.Yield(ShapeOfSlices(numbers, batch, CheckSliceSizes(op, numbers)), op.element());
}

void Scatter(Typing& op) {
  const auto given = op.Get<ScatterDimensionNumbersAttr>("scatter_dimension_numbers");
  const Indexing numbers = {
      given.getUpdateWindowDims(),         given.getInsertedWindowDims(),
      given.getInputBatchingDims(),        given.getScatterIndicesBatchingDims(),
      given.getScatterDimsToOperandDims(), given.getIndexVectorDim()};
  op.RequireOperandsAtLeast(3);
  Require(op.operand_count() % 2 == 1, "needs one tensor of updates for each input");
  const int count = op.operand_count() / 2;
  op.RequireIntegers(count, "scatter_indices");

  const Sizes shape = op.CommonShape(0, count);
  const Sizes updates = op.CommonShape(count + 1, count);
  const Sizes batch = CheckIndexing(numbers, shape, op.shape(count));
  Merge(updates, ShapeOfSlices(numbers, batch, Sizes(shape.size(), kDynamic)),
        "the updates' shape and the one that the indices give");
  const Sizes limits = ShapeOfSlices(numbers, batch, shape);
  for (const int64_t axis : numbers.window_dims) {
    Require(limits[axis] == kDynamic || updates[axis] <= limits[axis], "dimension ", axis,
            " of the updates does not fit in the inputs");
  }

  llvm::SmallVector<mlir::Type> elements;
  for (int input = 0; input < count; ++input) {
    op.RequireSameElement(input, count + 1 + input);
    elements.push_back(op.element(input));
  }
  for (const mlir::Type element : op.RequireCombiner(0, elements)) {
    op.Yield(shape, element);
  }
}

}  // namespace weir::stablehlo::rules
