#include "runtime/kernels/sparse/ragged.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/handles.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/row_splits.h"

namespace weir::kernels {
namespace {

using Splits = std::vector<int64_t>;

struct Ragged : Object {
  static constexpr std::string_view kKind = "a ragged tensor";

  Ragged(std::vector<Splits> levels, Tensor values)
      : levels(std::move(levels)), values(std::move(values)) {}

  // The number of rows that a level divides: those of the next one, or the values.
  int64_t RowsAt(size_t level) const {
    return level < levels.size() ? std::ssize(levels[level]) - 1 : values.dim(0);
  }

  void Validate() const {
    for (size_t level = 0; level < levels.size(); ++level)
      RequireRowSplits(levels[level], RowsAt(level + 1));
  }

  void SetOutputs(KernelContext& context, DType dtype) const {
    Require(context.num_outputs() == levels.size() + 1, "the result has ragged rank ",
            levels.size(), ", not ", context.num_outputs() - 1);
    for (size_t level = 0; level < levels.size(); ++level)
      context.SetOutput(level, SplitsTensor(dtype, levels[level]));
    context.SetOutput(levels.size(), values);
  }

  // Outermost first.
  std::vector<Splits> levels;
  Tensor values;
};

Ragged ReadRagged(const KernelContext& context, size_t ragged_rank) {
  Ragged ragged({}, context.input(ragged_rank));
  for (const Tensor& splits : context.inputs(0, ragged_rank))
    ragged.levels.push_back(RequireRank(splits, 1, "row splits").ToIntegers());
  ragged.Validate();
  return ragged;
}

Ragged TakeRaggedRows(const Ragged& x, std::vector<int64_t> rows) {
  std::vector<Splits> levels;
  for (const Splits& splits : x.levels) {
    Splits& taken = levels.emplace_back(1);
    for (const int64_t row : rows)
      taken.push_back(CheckedAdd(taken.back(), splits[row + 1] - splits[row]));
    std::vector<int64_t> inner = Integers(taken.back());
    for (size_t i = 0; i < rows.size(); ++i)
      std::iota(inner.begin() + taken[i], inner.begin() + taken[i + 1], splits[rows[i]]);
    rows = std::move(inner);
  }
  return {std::move(levels), TakeRows(x.values, rows)};
}

// Arranges the rows of `x` in an array of this shape, which has rank one or more.
Ragged Arranged(Ragged x, const Dims& shape) {
  for (size_t axis = shape.size(); axis-- > 1;) {
    Splits uniform = Iota(ElementCount(Leading(shape, axis)) + 1);
    for (int64_t& split : uniform) split *= shape[axis];
    x.levels.insert(x.levels.begin(), std::move(uniform));
  }
  return x;
}

// The ragged tensor that the inputs of RaggedTensorToTensor describe.
Ragged ReadPartitions(const KernelContext& context, const std::vector<std::string>& kinds) {
  constexpr size_t kFirstPartition = 3;
  Require(context.num_inputs() == kFirstPartition + kinds.size(),
          "there must be a type for each row partition");
  Ragged ragged({}, RequireMinRank(context.input(1), 1, "values"));
  std::optional<int64_t> rows;
  for (size_t i = 0; i < kinds.size(); ++i) {
    const Tensor& partition = context.input(kFirstPartition + i);
    if (i == 0 && kinds[i] == "FIRST_DIM_SIZE") {
      rows = ScalarInteger(partition, "the first dimension");
      continue;
    }
    const Splits listed = partition.ToIntegers();
    if (kinds[i] == "ROW_SPLITS") {
      ragged.levels.push_back(listed);
    } else if (kinds[i] == "VALUE_ROWIDS" && rows) {
      ragged.levels.push_back(SplitsOfRowIds(listed, *rows));
    } else {
      Fail("row partition ", i, " cannot be of type ", kinds[i]);
    }
    Require(!ragged.levels.back().empty(), "row splits must start with 0");
    rows = ragged.levels.back().back();
  }
  ragged.Validate();
  return ragged;
}

Dims BoundingShape(const Ragged& x) {
  Dims shape = {x.RowsAt(0)};
  for (const Splits& splits : x.levels)
    shape.push_back(DenseShapeOfSplits(splits).values<int64_t>()[1]);
  return Joined(shape, Trailing(x.values.shape(), 1));
}

Tensor ToDense(const Ragged& x, const Tensor& wanted, const Tensor& padding) {
  Dims shape = BoundingShape(x);
  const Indices sizes(wanted);
  Require(wanted.rank() == 0 ? sizes[0] == -1 : sizes.size() == std::ssize(shape),
          "'shape' must have ", shape.size(), " elements, but is ", wanted);
  for (int64_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] == -1) continue;
    Require(axis <= std::ssize(x.levels) || sizes[axis] == shape[axis],
            "'shape' does not fit the values ", x.values);
    shape[axis] = sizes[axis];
  }
  Tensor dense = Filled(Broadcast(padding, Trailing(x.values.shape(), 1)), shape);
  if (dense.size() == 0) return dense;

  // Where each row of the current level goes, or kNoRow if it is cut off.
  std::vector<int64_t> places = Iota(x.RowsAt(0));
  for (int64_t& place : places) place = place < shape[0] ? place : kNoRow;
  for (size_t level = 0; level < x.levels.size(); ++level) {
    const Splits& splits = x.levels[level];
    const int64_t width = shape[level + 1];
    std::vector<int64_t> inner = Integers(splits.back(), kNoRow);
    for (size_t row = 0; row < places.size(); ++row) {
      const auto first = inner.begin() + splits[row];
      if (places[row] != kNoRow)
        std::iota(first, first + std::min(width, splits[row + 1] - splits[row]),
                  places[row] * width);
    }
    places = std::move(inner);
  }
  ScatterRows(dense, places, x.values, RowSize(x.values));
  return dense;
}

void ToSparse(KernelContext& context) {
  const Ragged x = ReadRagged(context, context.num_inputs() - 1);
  const Dims shape = BoundingShape(x);
  const int64_t rank = std::ssize(shape);
  const int64_t depth = std::ssize(x.levels);
  std::vector<std::vector<int64_t>> parents;
  for (const Splits& splits : x.levels) parents.push_back(RowIdsOfSplits(splits));

  Tensor indices = Tensor::Uninitialized(DType::kInt64, {x.values.size(), rank});
  for (int64_t element = 0; element < x.values.size(); ++element) {
    const std::span<int64_t> index =
        indices.mutable_values<int64_t>().subspan(element * rank, rank);
    int64_t row = element;
    for (int64_t axis = rank - 1; axis > depth; row /= shape[axis--])
      index[axis] = row % shape[axis];
    for (int64_t level = depth - 1; level >= 0; --level) {
      const int64_t parent = parents[level][row];
      index[level + 1] = std::exchange(row, parent) - x.levels[level][parent];
    }
    index[0] = row;
  }
  context.SetOutput(0, std::move(indices));
  context.SetOutput(1, x.values.Reshaped({x.values.size()}));
  context.SetOutput(2, Tensor::Vector(shape));
}

template <typename T>
int64_t RangeLength(T start, T limit, T delta) {
  Require(delta != 0, "a delta is zero");
  if (delta > 0 ? limit <= start : limit >= start) return 0;
  if constexpr (std::is_integral_v<T>) {
    const uint64_t distance =
        static_cast<uint64_t>(std::max(start, limit)) - std::min(start, limit);
    const uint64_t steps = (distance - 1) / (delta > 0 ? delta : -static_cast<uint64_t>(delta));
    Require(steps < std::numeric_limits<int64_t>::max(), "the range is too long");
    return static_cast<int64_t>(steps) + 1;
  } else {
    const T length = std::ceil(std::abs((limit - start) / delta));
    Require(length < static_cast<T>(std::numeric_limits<int64_t>::max()), "the range is too long");
    return static_cast<int64_t>(length);
  }
}

// The inputs are converted to T, which for int32 is int64_t.
template <typename T>
Ragged Ranges(std::span<const Tensor> inputs, const Dims& shape) {
  const std::array<Tensor, 3> bounds = {Broadcast(Converted(inputs[0], kDTypeOf<T>), shape),
                                        Broadcast(Converted(inputs[1], kDTypeOf<T>), shape),
                                        Broadcast(Converted(inputs[2], kDTypeOf<T>), shape)};
  const std::span<const T> starts = bounds[0].values<T>();
  const std::span<const T> deltas = bounds[2].values<T>();
  Splits splits = {0};
  for (size_t row = 0; row < starts.size(); ++row) {
    splits.push_back(CheckedAdd(splits.back(),
                                RangeLength(starts[row], bounds[1].values<T>()[row], deltas[row])));
  }
  Tensor values = Tensor::Uninitialized(kDTypeOf<T>, {splits.back()});
  const std::span<T> all = values.mutable_values<T>();
  for (size_t row = 0; row < starts.size(); ++row) {
    for (int64_t i = splits[row]; i < splits[row + 1]; ++i)
      all[i] = i == splits[row] ? starts[row] : all[i - 1] + deltas[row];
  }
  return {{splits}, Converted(values, inputs[0].dtype())};
}

void Range(KernelContext& context, DType splits_dtype) {
  const std::span<const Tensor> inputs = context.inputs(0, 3);
  Dims shape;
  for (const Tensor& input : inputs) {
    Require(input.rank() == 0 || (input.rank() == 1 && (shape.empty() || shape == input.shape())),
            "'starts', 'limits' and 'deltas' must be scalars, or vectors of one length");
    if (input.rank() == 1) shape = input.shape();
  }
  const DType dtype = inputs[0].dtype();
  const auto ranges = IsInteger(dtype)           ? Ranges<int64_t>
                      : dtype == DType::kFloat64 ? Ranges<double>
                                                 : Ranges<float>;
  ranges(inputs, shape).SetOutputs(context, splits_dtype);
}

Tensor Unbatch(const Ragged& x) {
  Tensor rows(DType::kVariant, {x.RowsAt(0)});
  for (int64_t i = 0; i < rows.size(); ++i) {
    Ragged row = TakeRaggedRows(x, {i});
    if (row.levels.empty()) {
      row.values = row.values.Reshaped(Trailing(row.values.shape(), 1));
    } else {
      row.levels.erase(row.levels.begin());
    }
    rows.mutable_values<ObjectRef>()[i] = std::make_shared<Ragged>(std::move(row));
  }
  return rows;
}

// Each element of `encoded` as a row. With `uniform`, they are dense and have one shape.
Ragged Batch(const Tensor& encoded, int64_t ragged_rank, DType dtype, bool uniform) {
  std::vector<Splits> levels(uniform ? 0 : ragged_rank + 1, Splits(1));
  std::vector<Tensor> parts;
  for (const ObjectRef& element : encoded.values<ObjectRef>()) {
    const auto& row = ObjectOf<Ragged>(MakeHandle(DType::kVariant, element));
    Require(std::ssize(row.levels) == ragged_rank, "an element has ragged rank ", row.levels.size(),
            ", not ", ragged_rank);
    if (uniform) {
      parts.push_back(row.values.Reshaped(Joined({1}, row.values.shape())));
      continue;
    }
    levels[0].push_back(CheckedAdd(levels[0].back(), row.RowsAt(0)));
    for (int64_t level = 0; level < ragged_rank; ++level) {
      const int64_t base = levels[level + 1].back();
      for (const int64_t split : std::span(row.levels[level]).subspan(1))
        levels[level + 1].push_back(CheckedAdd(base, split));
    }
    parts.push_back(row.values);
  }
  return {std::move(levels), parts.empty() ? Tensor(dtype, {0}) : Concatenate(parts, 0)};
}

}  // namespace

Kernel MakeRaggedTensorToSparse(const KernelNode& /*node*/) { return ToSparse; }

Kernel MakeRaggedTensorToTensor(const KernelNode& node) {
  return [kinds = node.attributes.Get<std::vector<std::string>>("row_partition_types")](
             KernelContext& context) {
    context.SetOutput(0,
                      ToDense(ReadPartitions(context, kinds), context.input(0), context.input(2)));
  };
}

Kernel MakeRaggedGather(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("Tsplits")](KernelContext& context) {
    const Ragged params = ReadRagged(context, context.num_inputs() - 2);
    const Tensor& indices = context.input(context.num_inputs() - 1);
    const std::vector<int64_t> rows = indices.ToIntegers();
    for (const int64_t row : rows) RequireIndex(row, params.RowsAt(0), "'indices'");
    Ragged taken = TakeRaggedRows(params, rows);
    if (indices.rank() == 0 && !taken.levels.empty()) taken.levels.erase(taken.levels.begin());
    Arranged(std::move(taken), indices.shape()).SetOutputs(context, dtype);
  };
}

Kernel MakeRaggedRange(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("Tsplits")](KernelContext& context) {
    Range(context, dtype);
  };
}

Kernel MakeRaggedTensorToVariant(const KernelNode& node) {
  return [batched = node.attributes.Get<bool>("batched_input")](KernelContext& context) {
    const Ragged x = ReadRagged(context, context.num_inputs() - 1);
    context.SetOutput(
        0, batched ? Unbatch(x) : MakeHandle(DType::kVariant, std::make_shared<Ragged>(x)));
  };
}

Kernel MakeRaggedTensorFromVariant(const KernelNode& node) {
  return [listed_rank = node.attributes.Get<int64_t>("input_ragged_rank"),
          dtype = node.attributes.Get<DType>("Tvalues"),
          splits_dtype = node.attributes.Get<DType>("Tsplits")](KernelContext& context) {
    const Tensor& encoded = context.input(0);
    const int64_t output_rank = static_cast<int64_t>(context.num_outputs()) - 1;
    const int64_t input_rank = std::max<int64_t>(output_rank - encoded.rank(), 0);
    Require(listed_rank == -1 || listed_rank == input_rank, "'input_ragged_rank' must be ",
            input_rank, ", but is ", listed_rank);
    const Ragged x =
        encoded.rank() == 0
            ? ObjectOf<Ragged>(encoded)
            : Arranged(Batch(encoded, input_rank, dtype, output_rank == 0), encoded.shape());
    Require(x.values.dtype() == dtype, "the ragged tensor holds ", x.values.dtype(), ", not ",
            dtype);
    x.SetOutputs(context, splits_dtype);
  };
}

}  // namespace weir::kernels
