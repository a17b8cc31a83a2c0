#include "runtime/kernels/sparse/cross.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/row_splits.h"
#include "runtime/kernels/sparse/sparse_tensor.h"
#include "runtime/kernels/text/hashes.h"

namespace weir::kernels {
namespace {

constexpr std::string_view kDefaultSeparator = "_X_";

// Example i has the values from splits[i] up to splits[i + 1], which are strings or int64.
struct Column {
  Tensor values;
  std::vector<int64_t> splits;
  bool is_sparse = false;
};

Column SparseColumn(const SparseTensor& x) {
  Require(x.rank() == 2, "a sparse column must be a matrix, but has shape ", x.shape);
  return {x.values, SplitsOfRowIds(x.Coordinates(0), x.shape[0]), /*is_sparse=*/true};
}

Column DenseColumn(const Tensor& x) {
  std::vector<int64_t> splits = Iota(RequireRank(x, 2, "dense_inputs").dim(0) + 1);
  for (int64_t& split : splits) split *= x.dim(1);
  return {x, splits};
}

Column RaggedColumn(const Tensor& values, const Tensor& splits) {
  Column column = {RequireRank(values, 1, "ragged_values"), splits.ToIntegers()};
  RequireRowSplits(column.splits, values.size());
  return column;
}

// The combinations, with the last column varying fastest.
class Crosses {
 public:
  explicit Crosses(const std::vector<Column>& columns) {
    const size_t rows = columns.empty() ? 0 : columns[0].splits.size() - 1;
    for (const Column& column : columns) {
      Require(column.splits.size() == rows + 1, "the columns have different batch sizes");
    }
    for (size_t row = 0; row < rows; ++row) {
      int64_t count = 1;
      for (const Column& column : columns)
        count = CheckedMultiply(count, column.splits[row + 1] - column.splits[row]);
      splits_.push_back(CheckedAdd(splits_.back(), count));
    }
    run_lengths_ = Integers(std::ssize(splits_) - 1);
    for (size_t row = 0; row < rows; ++row) run_lengths_[row] = splits_[row + 1] - splits_[row];
  }

  const std::vector<int64_t>& splits() const { return splits_; }
  int64_t size() const { return splits_.back(); }

  // The value that each combination takes from a column. Call it for each column in turn.
  std::vector<int64_t> NextPicks(const Column& column) {
    std::vector<int64_t> picks = Integers(size());
    for (size_t row = 0; row < run_lengths_.size(); ++row) {
      if (run_lengths_[row] == 0) continue;
      const int64_t choices = column.splits[row + 1] - column.splits[row];
      run_lengths_[row] /= choices;
      for (int64_t i = 0; i < splits_[row + 1] - splits_[row]; ++i) {
        picks[splits_[row] + i] = column.splits[row] + i / run_lengths_[row] % choices;
      }
    }
    return picks;
  }

 private:
  std::vector<int64_t> splits_ = {0};
  // For each example, how many consecutive combinations agree in the columns so far.
  std::vector<int64_t> run_lengths_;
};

Tensor Join(const std::vector<Column>& columns, Crosses& crosses, std::string_view separator) {
  Tensor result(DType::kString, {crosses.size()});
  std::string_view before;
  for (const Column& column : columns) {
    const bool is_text = column.values.dtype() == DType::kString;
    std::string* next = result.mutable_values<std::string>().data();
    for (const int64_t pick : crosses.NextPicks(column)) {
      *next += before;
      *next++ += is_text ? column.values.values<std::string>()[pick]
                         : std::to_string(column.values.values<int64_t>()[pick]);
    }
    before = separator;
  }
  return result;
}

struct Hashing {
  int64_t buckets = 0;
  // What the chain of hashes starts from. SparseCrossHashed has none, and may have a SipHash key.
  std::optional<uint64_t> seed;
  std::optional<std::array<uint64_t, 2>> key;
};

std::vector<uint64_t> HashValues(const Column& column, const Hashing& hashing) {
  const auto hash = [&](std::string_view bytes) {
    return hashing.key ? SipHash(*hashing.key, bytes) : Fingerprint64(bytes);
  };
  std::vector<uint64_t> hashes;
  if (column.values.dtype() == DType::kString) {
    for (const std::string& text : column.values.values<std::string>())
      hashes.push_back(hash(text));
    return hashes;
  }
  // An integer stands for itself, except that SparseCrossHashed hashes the low half of a sparse
  // one.
  const bool hashes_integers = !hashing.seed && (column.is_sparse || hashing.key);
  for (const int64_t& value : column.values.values<int64_t>()) {
    hashes.push_back(
        hashes_integers ? hash({reinterpret_cast<const char*>(&value), sizeof(int32_t)}) : value);
  }
  return hashes;
}

Tensor Hash(const std::vector<Column>& columns, Crosses& crosses, const Hashing& hashing) {
  Tensor result = Filled(Tensor::Scalar(hashing.seed.value_or(0)), {crosses.size()});
  const std::span<uint64_t> chains = result.mutable_values<uint64_t>();
  bool started = hashing.seed.has_value();
  for (const Column& column : columns) {
    const std::vector<uint64_t> hashes = HashValues(column, hashing);
    const std::vector<int64_t> picks = crosses.NextPicks(column);
    for (size_t i = 0; i < picks.size(); ++i) {
      chains[i] = started ? CombineFingerprints(chains[i], hashes[picks[i]]) : hashes[picks[i]];
    }
    started = true;
  }
  for (uint64_t& chain : chains)
    chain %= hashing.buckets > 0 ? hashing.buckets : std::numeric_limits<int64_t>::max();
  return result.Reinterpreted(DType::kInt64, result.shape());
}

// Nothing if the node joins strings, or takes these from its inputs.
std::optional<Hashing> HashingOf(const Attributes& attributes) {
  if (!attributes.Has("hashed_output") || !attributes.Get<bool>("hashed_output"))
    return std::nullopt;
  return Hashing{.buckets = attributes.Get<int64_t>("num_buckets"),
                 .seed = attributes.Get<int64_t>("hash_key")};
}

Hashing HashingOf(std::span<const Tensor> inputs) {
  Hashing hashing = {.buckets = ScalarInteger(inputs[0], "num_buckets")};
  const Indices salt(inputs[2]);
  Require(salt.size() == 2, "'salt' must have two elements, but is ", inputs[2]);
  if (inputs[1].scalar<bool>())
    hashing.key = {static_cast<uint64_t>(salt[0]), static_cast<uint64_t>(salt[1])};
  return hashing;
}

size_t ListSize(const Attributes& attributes, std::string_view name) {
  return attributes.Get<std::vector<DType>>(name).size();
}

// The sparse columns and then the dense ones, whose inputs start at `first`.
std::vector<Column> ReadColumns(const KernelContext& context, size_t first, size_t sparse,
                                size_t dense) {
  std::vector<Column> columns;
  for (size_t i = first; i < first + sparse; ++i) {
    columns.push_back(
        SparseColumn({context.input(i), context.input(i + sparse), context.input(i + 2 * sparse)}));
  }
  for (const Tensor& x : context.inputs(first + 3 * sparse, dense))
    columns.push_back(DenseColumn(x));
  return columns;
}

}  // namespace

Kernel MakeSparseCross(const KernelNode& node) {
  const size_t sparse = ListSize(node.attributes, "sparse_types");
  const size_t dense = ListSize(node.attributes, "dense_types");
  Require(node.attributes.Get<int64_t>("N") == static_cast<int64_t>(sparse),
          "'N' must be the length of 'sparse_types'");
  return [sparse, dense, fixed_hashing = HashingOf(node.attributes)](KernelContext& context) {
    const std::vector<Column> columns = ReadColumns(context, 0, sparse, dense);
    // SparseCrossV2 has a separator after the columns, and SparseCrossHashed three inputs.
    const std::span<const Tensor> extra = context.inputs().subspan(3 * sparse + dense);
    const std::optional<Hashing> hashing = extra.size() == 3 ? HashingOf(extra) : fixed_hashing;
    const std::string_view separator =
        extra.size() == 1 ? std::string_view(ScalarString(extra[0], "sep")) : kDefaultSeparator;

    Crosses crosses(columns);
    context.SetOutput(0, SparseIndicesOfSplits(crosses.splits()));
    context.SetOutput(
        1, hashing ? Hash(columns, crosses, *hashing) : Join(columns, crosses, separator));
    context.SetOutput(2, DenseShapeOfSplits(crosses.splits()));
  };
}

Kernel MakeRaggedCross(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  const size_t ragged = ListSize(attributes, "ragged_values_types");
  const size_t sparse = ListSize(attributes, "sparse_values_types");
  const size_t dense = ListSize(attributes, "dense_types");
  const auto& order = attributes.Get<std::string>("input_order");
  std::string kinds = std::string(ragged, 'R') + std::string(sparse, 'S') + std::string(dense, 'D');
  Require(std::is_permutation(order.begin(), order.end(), kinds.begin(), kinds.end()),
          "'input_order' must have an R, an S or a D for each column, but is '", order, "'");
  std::vector<size_t> places;
  for (const char kind : order) kinds[places.emplace_back(kinds.find(kind))] = ' ';

  return [ragged, sparse, dense, places, hashing = HashingOf(attributes),
          dtype = attributes.Get<DType>("out_row_splits_type")](KernelContext& context) {
    const std::vector<Column> others = ReadColumns(context, 2 * ragged, sparse, dense);
    std::vector<Column> columns;
    for (const size_t i : places) {
      columns.push_back(i < ragged ? RaggedColumn(context.input(i), context.input(ragged + i))
                                   : others[i - ragged]);
    }
    Crosses crosses(columns);
    context.SetOutput(
        0, hashing ? Hash(columns, crosses, *hashing) : Join(columns, crosses, kDefaultSeparator));
    context.SetOutput(1, SplitsTensor(dtype, crosses.splits()));
  };
}

}  // namespace weir::kernels
