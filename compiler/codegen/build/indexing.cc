#include "compiler/codegen/build/indexing.h"

#include <algorithm>

namespace weir::codegen {
namespace {

// Writes int64 arithmetic on addresses into a kernel's epilogue.
class AddressMath {
 public:
  explicit AddressMath(Kernel& kernel) : body_(kernel.epilogue), rank_(kernel.rank()) {}

  ValueId Number(const Extent& value) {
    return value.is_constant() ? body_.Constant(DType::kInt64, value.constant())
                               : body_.Index(value, Extents(rank_));
  }

  ValueId Coordinate(int64_t axis) {
    Extents strides(rank_);
    strides[axis] = 1;
    return body_.Index(0, strides);
  }

  ValueId ReadIndex(const View& index) {
    ValueId value = body_.Read(index);
    if (index.dtype() == DType::kUInt64) {
      value = body_.Scalar(ScalarOp::kMin, {value, body_.Constant(DType::kUInt64, INT64_MAX)});
    }
    return body_.Convert(value, DType::kInt64);
  }

  ValueId Clamp(ValueId index, const Extent& low, const Extent& high) {
    return body_.Scalar(ScalarOp::kMax,
                        {body_.Scalar(ScalarOp::kMin, {index, Number(high)}), Number(low)});
  }

  // `sum` may be kNoValue, for zero.
  ValueId AddProduct(ValueId sum, ValueId index, const Extent& stride) {
    const ValueId product = body_.Scalar(ScalarOp::kMultiply, {index, Number(stride)});
    return sum == kNoValue ? product : body_.Scalar(ScalarOp::kAdd, {sum, product});
  }

  // The offset in `whole` of a part of size `part`, moved inside if it sticks out.
  ValueId StartOffset(const View& whole, const Extents& part, std::span<const View> starts) {
    ValueId offset = kNoValue;
    for (int axis = 0; axis < whole.rank(); ++axis) {
      if (whole.shape[axis] == part[axis] || starts[axis].splat == 0) continue;
      const ValueId start = ReadIndex(Broadcast(starts[axis], part, {}));
      offset = AddProduct(offset, Clamp(start, 0, whole.shape[axis] - part[axis]),
                          whole.access.strides[axis]);
    }
    return offset;
  }

 private:
  Body& body_;
  int rank_;
};

// What the axes of a gather's result, or of a scatter's updates, walk through.
struct Indexing {
  Indexing(int operand_rank, const View& indices, const IndexingDimensions& dimensions,
           const Extents& shape)
      : axis_of(operand_rank, -1) {
    Permutation batch_axes = IdentityPermutation(shape.size());
    std::erase_if(batch_axes,
                  [&](int64_t axis) { return std::ranges::count(dimensions.window, axis); });
    auto batch_axis = [&](int64_t dimension) {
      return batch_axes[dimension - (dimension > dimensions.index_vector ? 1 : 0)];
    };

    auto window = dimensions.window.begin();
    for (int dimension = 0; dimension < operand_rank; ++dimension) {
      if (auto batch = std::ranges::find(dimensions.operand_batch, dimension);
          batch != dimensions.operand_batch.end()) {
        axis_of[dimension] =
            batch_axis(dimensions.indices_batch[batch - dimensions.operand_batch.begin()]);
      } else if (!std::ranges::count(dimensions.collapsed, dimension)) {
        axis_of[dimension] = *window++;
      }
    }

    for (int64_t i = 0; i < std::ssize(dimensions.indexed); ++i) {
      View component = indices;
      Permutation kept = IdentityPermutation(indices.rank());
      if (dimensions.index_vector < indices.rank()) {
        component = Slice(indices, dimensions.index_vector, i, 1);
        std::erase(kept, dimensions.index_vector);
      }
      components.push_back(Broadcast(Transpose(component, kept), shape, batch_axes));
    }
  }

  // The operand over the axes, with every index at 0.
  Access Unindexed(const View& operand, size_t rank) const {
    Access access = operand.access;
    access.strides.assign(rank, 0);
    for (int dimension = 0; dimension < operand.rank(); ++dimension) {
      if (axis_of[dimension] >= 0)
        access.strides[axis_of[dimension]] = operand.access.strides[dimension];
    }
    return access;
  }

  // For each dimension of the operand, its axis or -1.
  Permutation axis_of;
  std::vector<View> components;
};

}  // namespace

View DynamicSlice(Builder& builder, const View& operand, std::span<const View> starts,
                  const Extents& sizes) {
  if (IsEmpty(sizes)) return Splat(operand.dtype(), 0, sizes);
  const View source = builder.InMemory(operand);
  const View result = builder.Allocate(operand.dtype(), sizes, builder.MemoryOrder(source));
  Kernel kernel{.axes = ParallelAxes(sizes)};
  const ValueId offset = AddressMath(kernel).StartOffset(source, sizes, starts);
  kernel.epilogue.Store(result.access, kernel.epilogue.Load(source.access, offset));
  builder.Add(std::move(kernel));
  return result;
}

View DynamicUpdateSlice(Builder& builder, const View& operand, const View& update,
                        std::span<const View> starts) {
  if (IsEmpty(update.shape)) return operand;
  const View result = builder.Clone(operand);
  builder.graph().buffers[result.access.buffer].written_in_parts = false;
  Kernel kernel{.axes = ParallelAxes(update.shape)};
  const ValueId offset = AddressMath(kernel).StartOffset(result, update.shape, starts);
  kernel.epilogue.Store(result.access, kernel.epilogue.Read(update), offset);
  builder.Add(std::move(kernel));
  return result;
}

View Gather(Builder& builder, const View& operand, const View& indices,
            const IndexingDimensions& dimensions, const Extents& result_shape) {
  if (IsEmpty(result_shape) || IsEmpty(operand.shape))
    return Splat(operand.dtype(), 0, result_shape);
  const View source = builder.InMemory(operand);
  const Indexing indexing(source.rank(), indices, dimensions, result_shape);

  Kernel kernel{.axes = ParallelAxes(result_shape)};
  AddressMath math(kernel);
  ValueId offset = kNoValue;
  for (size_t i = 0; i < indexing.components.size(); ++i) {
    const int64_t dimension = dimensions.indexed[i];
    const int64_t axis = indexing.axis_of[dimension];
    const Extent last = source.shape[dimension] - (axis < 0 ? 1 : result_shape[axis]);
    offset = math.AddProduct(offset, math.Clamp(math.ReadIndex(indexing.components[i]), 0, last),
                             source.access.strides[dimension]);
  }
  const View result = builder.graph().AddTemporary(source.dtype(), result_shape);
  kernel.epilogue.Store(
      result.access, kernel.epilogue.Load(indexing.Unindexed(source, result_shape.size()), offset));
  builder.Add(std::move(kernel));
  return result;
}

std::vector<View> Scatter(Builder& builder, std::span<const View> operands, const View& indices,
                          std::span<const View> updates, const IndexingDimensions& dimensions,
                          const Body& combiner) {
  const Extents& shape = updates[0].shape;
  if (IsEmpty(shape) || IsEmpty(operands[0].shape)) return {operands.begin(), operands.end()};
  std::vector<View> results;
  for (const View& operand : operands) {
    results.push_back(builder.Clone(operand));
    builder.graph().buffers[results.back().access.buffer].written_in_parts = false;
  }
  View layout = results[0];
  layout.access.strides = RowMajorStrides(layout.shape);
  Indexing indexing(layout.rank(), indices, dimensions, shape);

  // Two points can meet at one element, unless they differ along an axis that no index moves.
  Kernel kernel{.axes = ParallelAxes(shape)};
  Body& body = kernel.epilogue;
  AddressMath math(kernel);
  ValueId offset = math.Number(0);
  ValueId inside = body.Constant(DType::kBool, 1);
  for (size_t i = 0; i < indexing.components.size(); ++i) {
    const int64_t dimension = dimensions.indexed[i];
    const Extent& size = layout.shape[dimension];
    ValueId position = math.ReadIndex(indexing.components[i]);
    if (const int64_t axis = std::exchange(indexing.axis_of[dimension], -1); axis >= 0) {
      position =
          body.Scalar(ScalarOp::kAdd, {math.Clamp(position, -size, size), math.Coordinate(axis)});
    }
    const ValueId clamped = math.Clamp(position, 0, size - 1);
    inside =
        body.Scalar(ScalarOp::kAnd, {inside, body.Scalar(ScalarOp::kEqual, {position, clamped})});
    offset = math.AddProduct(offset, clamped, layout.access.strides[dimension]);
  }
  for (int axis = 0; axis < kernel.rank(); ++axis) {
    if (!std::ranges::count(indexing.axis_of, axis)) kernel.axes[axis].role = Role::kSerial;
  }

  std::vector<ValueId> values;
  for (const View& result : results) {
    values.push_back(body.Load(indexing.Unindexed(result, shape.size()), offset));
  }
  for (const View& update : updates) values.push_back(body.Read(update));
  values = body.Inline(combiner, values);
  for (size_t i = 0; i < results.size(); ++i) {
    body.Store(indexing.Unindexed(results[i], shape.size()), values[i], offset, inside);
  }
  builder.Add(std::move(kernel));
  return results;
}

std::vector<View> Sort(Builder& builder, std::span<const View> inputs, int64_t axis,
                       const Body& comparator) {
  if (IsEmpty(inputs[0].shape)) return {inputs.begin(), inputs.end()};
  Permutation order = IdentityPermutation(inputs[0].rank());
  std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
  const Extents shape = Permute(inputs[0].shape, order);

  std::vector<Access> rows;
  Kernel compare{.kind = Kernel::Kind::kCompare};
  std::vector<ValueId> elements;
  for (const View& input : inputs) {
    rows.push_back(builder.RowMajor(Transpose(input, order)).access);
    rows.back().strides.clear();
    for (int side = 0; side < 2; ++side) {
      elements.push_back(
          compare.epilogue.Load(rows.back(), compare.epilogue.Parameter(DType::kInt64, side)));
    }
  }
  compare.epilogue.results = compare.epilogue.Inline(comparator, elements);
  compare.epilogue.Simplify();

  const View positions = builder.graph().AddTemporary(DType::kInt64, shape);
  const Extent row_count = Product(std::span(shape).first(shape.size() - 1));
  builder.Add(Step{.kind = Step::Kind::kSort,
                   .kernels = {compare},
                   .region = builder.Reshape(positions, {row_count, shape.back()})});

  std::vector<View> results;
  for (Access& row : rows) {
    row.strides.resize(shape.size());
    const View sorted = builder.graph().AddTemporary(row.dtype, shape);
    Kernel kernel{.axes = ParallelAxes(shape)};
    kernel.epilogue.Store(sorted.access,
                          kernel.epilogue.Load(row, kernel.epilogue.Read(positions)));
    builder.Add(std::move(kernel));
    results.push_back(Transpose(sorted, Inverse(order)));
  }
  return results;
}

}  // namespace weir::codegen
