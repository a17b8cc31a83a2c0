#include "runtime/kernels/text/example_columns.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/key_index.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/sparse/row_splits.h"
#include "runtime/kernels/text/example_reader.h"

namespace weir::kernels {
namespace {

// One key's features. In a feature list, record i has the rows from steps[i] up to steps[i + 1].
struct Column {
  FeatureRows rows;
  std::vector<int64_t> steps = {0};
  bool ever_missing = false;
};

struct Columns {
  std::span<const Column> sparse() const { return std::span(all).first(sparse_count); }
  std::span<const Column> dense() const {
    return std::span(all).subspan(sparse_count, dense_count);
  }
  std::span<const Column> ragged() const {
    return std::span(all).subspan(sparse_count + dense_count);
  }

  std::vector<Column> all;
  size_t sparse_count;
  size_t dense_count;
};

Columns EmptyColumns(const ColumnSpecs& specs, const ColumnKeys& keys) {
  Columns columns = {{}, specs.sparse_dtypes.size(), specs.dense_dtypes.size()};
  Require(
      specs.dense_shapes.size() == columns.dense_count &&
          specs.ragged_dtypes.size() == specs.ragged_split_dtypes.size() &&
          keys.size() == columns.sparse_count + columns.dense_count + specs.ragged_dtypes.size(),
      "the lists of keys, types and shapes differ in length");
  columns.all.reserve(keys.size());
  for (const auto* dtypes : {&specs.sparse_dtypes, &specs.dense_dtypes, &specs.ragged_dtypes}) {
    for (const DType dtype : *dtypes)
      columns.all.push_back({.rows = {keys[columns.all.size()], dtype}});
  }
  return columns;
}

Columns ReadColumns(const Tensor& records, ExampleMap map, const ColumnSpecs& specs,
                    const ColumnKeys& keys) {
  Require(records.rank() <= 1, "'serialized' must be a scalar or a vector, but is ", records);
  Columns columns = EmptyColumns(specs, keys);
  KeyIndex index;
  std::vector<int64_t> numbers;
  for (const std::string_view key : keys) numbers.push_back(index.Insert(key));

  std::vector<std::optional<std::string_view>> entries;
  for (const std::string& record : records.values<std::string>()) {
    FindEntries(record, map, index, entries);
    for (size_t i = 0; i < keys.size(); ++i) {
      Column& column = columns.all[i];
      const std::string_view entry = entries[numbers[i]].value_or("");
      if (map == ExampleMap::kFeatures) {
        column.rows.Append(entry);
      } else {
        AppendFeatureList(entry, column.rows);
        column.steps.push_back(column.rows.rows());
        column.ever_missing |= !entries[numbers[i]];
      }
    }
  }
  return columns;
}

// Drops a dimension of size one, if the records are a scalar.
Tensor Unbatched(const Tensor& records, const Tensor& batch) {
  return records.rank() > 0 ? batch : batch.Reshaped(Trailing(batch.shape(), 1));
}

struct SparseLayout {
  Tensor indices;
  Tensor shape;
};

SparseLayout LayoutOfFeatures(const Column& column) {
  return {SparseIndicesOfSplits(column.rows.splits()), DenseShapeOfSplits(column.rows.splits())};
}

SparseLayout LayoutOfFeatureLists(const Column& column) {
  const std::vector<int64_t>& splits = column.rows.splits();
  const Tensor places = Strided(SparseIndicesOfSplits(splits), {1, {2, 1}}, {splits.back(), 1});
  const Tensor steps = TakeRows(SparseIndicesOfSplits(column.steps), RowIdsOfSplits(splits));
  return {
      Concatenate(std::array{steps, places}, 1),
      Concatenate(
          std::array{DenseShapeOfSplits(column.steps), DenseShapeOfSplits(splits).Rows(1, 2)}, 0)};
}

void AppendSparse(const Tensor& records, std::span<const Column> columns,
                  SparseLayout (*layout_of)(const Column&), std::vector<Tensor>& outputs) {
  const size_t first = outputs.size();
  outputs.resize(first + 3 * columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    auto [indices, shape] = layout_of(columns[i]);
    if (records.rank() == 0) {
      indices = Strided(indices, {1, {shape.size(), 1}}, {indices.dim(0), shape.size() - 1});
      shape = shape.Rows(1, shape.size());
    }
    outputs[first + i] = std::move(indices);
    outputs[first + columns.size() + i] = columns[i].rows.Values();
    outputs[first + 2 * columns.size() + i] = std::move(shape);
  }
}

const Dims& DimsOf(const PartialShape& shape, const FeatureRows& rows) {
  if (!shape.dims) Fail("the shape of feature '", rows.key(), "' has no rank");
  return *shape.dims;
}

void RequireLength(const FeatureRows& rows, int64_t row, const Dims& shape) {
  Require(rows.length(row) == ElementCount(shape), "feature '", rows.key(), "' has ",
          rows.length(row), " values, but its shape is ", shape);
}

// Row i starts with values [splits[i], splits[i + 1]), in groups of shape `element`.
Tensor Padded(const FeatureRows& rows, const std::vector<int64_t>& splits, const Dims& element,
              const Tensor& padding) {
  const int64_t group = ElementCount(element);
  const int64_t longest = DenseShapeOfSplits(splits).values<int64_t>()[1];
  const int64_t count = std::ssize(splits) - 1;
  const Tensor values = rows.Values();
  Tensor result = Filled(padding, Joined({count, group == 0 ? 0 : longest / group}, element));
  for (int64_t i = 0; i < count; ++i) {
    const int64_t length = splits[i + 1] - splits[i];
    Require(length == 0 || (group > 0 && length % group == 0), "feature '", rows.key(), "' has ",
            length, " values, which do not make groups of shape ", element);
    result.CopyElements(i * longest, values, splits[i], length);
  }
  return result;
}

Tensor DenseFeature(const FeatureRows& rows, const Dims& shape, const Tensor& fallback) {
  if (!shape.empty() && shape[0] == PartialShape::kUnknown) {
    Require(fallback.size() == 1, "feature '", rows.key(), "' needs one padding value, not ",
            fallback);
    return Padded(rows, rows.splits(), Trailing(shape, 1), fallback.Reshaped({}));
  }

  const int64_t size = ElementCount(shape);
  Require(fallback.size() == 0 || fallback.size() == size, "the default of feature '", rows.key(),
          "' must have shape ", shape, ", but is ", fallback);
  const Tensor values = rows.Values();
  Tensor result = Tensor::Uninitialized(values.dtype(), Joined({rows.rows()}, shape));
  for (int64_t row = 0; row < rows.rows(); ++row) {
    if (rows.has_list(row)) {
      RequireLength(rows, row, shape);
      result.CopyElements(row * size, values, rows.splits()[row], size);
    } else {
      Require(fallback.size() > 0, "feature '", rows.key(), "' is required, but record ", row,
              " lacks it");
      result.CopyElements(row * size, fallback, 0, size);
    }
  }
  return result;
}

Tensor DenseFeatureList(const Column& column, const Dims& shape, DType dtype) {
  for (int64_t row = 0; row < column.rows.rows(); ++row) RequireLength(column.rows, row, shape);
  std::vector<int64_t> splits = column.steps;
  for (int64_t& split : splits) split = column.rows.splits()[split];
  return Padded(column.rows, splits, shape, Tensor(dtype, {}));
}

Tensor StepCounts(const Column& column) {
  std::vector<int64_t> counts(column.steps.size() - 1);
  for (size_t i = 0; i < counts.size(); ++i) counts[i] = column.steps[i + 1] - column.steps[i];
  return Tensor::Vector(counts);
}

}  // namespace

void ReadFeatures(const Tensor& records, const ColumnSpecs& specs, const ColumnKeys& keys,
                  std::span<const Tensor> dense_defaults, std::vector<Tensor>& outputs) {
  const Columns columns = ReadColumns(records, ExampleMap::kFeatures, specs, keys);
  AppendSparse(records, columns.sparse(), LayoutOfFeatures, outputs);
  for (size_t i = 0; i < columns.dense_count; ++i) {
    const FeatureRows& rows = columns.dense()[i].rows;
    outputs.push_back(Unbatched(
        records, DenseFeature(rows, DimsOf(specs.dense_shapes[i], rows), dense_defaults[i])));
  }
  for (const Column& column : columns.ragged()) outputs.push_back(column.rows.Values());
  for (size_t i = 0; i < columns.ragged().size(); ++i) {
    // The values of a single record are a plain vector, with no splits.
    const Tensor splits =
        SplitsTensor(specs.ragged_split_dtypes[i], columns.ragged()[i].rows.splits());
    outputs.push_back(records.rank() > 0 ? splits : splits.Rows(0, 0));
  }
}

void ReadFeatureLists(const Tensor& records, const ColumnSpecs& specs, const ColumnKeys& keys,
                      const std::vector<bool>& dense_may_be_missing, std::vector<Tensor>& outputs) {
  const Columns columns = ReadColumns(records, ExampleMap::kFeatureLists, specs, keys);
  Require(dense_may_be_missing.size() == columns.dense_count,
          "each dense feature list must be marked as required or not");
  AppendSparse(records, columns.sparse(), LayoutOfFeatureLists, outputs);
  for (size_t i = 0; i < columns.dense_count; ++i) {
    const Column& column = columns.dense()[i];
    Require(dense_may_be_missing[i] || !column.ever_missing, "feature list '", column.rows.key(),
            "' is required, but a record lacks it");
    const Dims& shape = DimsOf(specs.dense_shapes[i], column.rows);
    outputs.push_back(Unbatched(records, DenseFeatureList(column, shape, specs.dense_dtypes[i])));
  }
  for (const Column& column : columns.dense())
    outputs.push_back(Unbatched(records, StepCounts(column)));

  const std::span<const Column> ragged = columns.ragged();
  for (const Column& column : ragged) outputs.push_back(column.rows.Values());
  for (size_t i = 0; i < ragged.size(); ++i)
    outputs.push_back(SplitsTensor(specs.ragged_split_dtypes[i], ragged[i].steps));
  for (size_t i = 0; i < ragged.size(); ++i)
    outputs.push_back(SplitsTensor(specs.ragged_split_dtypes[i], ragged[i].rows.splits()));
}

}  // namespace weir::kernels
