#include "runtime/kernels/sparse/sets.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/key_index.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/sparse/sparse_tensor.h"

namespace weir::kernels {
namespace {

SparseTensor AllEntries(const Tensor& dense) {
  Tensor indices(DType::kInt64, {dense.size(), dense.rank()});
  for (int64_t entry = 0; entry < dense.size(); ++entry) {
    int64_t rest = entry;
    for (int axis = dense.rank(); axis-- > 0; rest /= dense.dim(axis)) {
      indices.mutable_values<int64_t>()[entry * dense.rank() + axis] = rest % dense.dim(axis);
    }
  }
  return {indices, dense.Reshaped({dense.size()}), dense.shape()};
}

SparseTensor ReadSets(const KernelContext& context, size_t first, bool sparse, bool validates) {
  SparseTensor sets = sparse ? SparseTensor(context, first) : AllEntries(context.input(first));
  Require(sets.rank() >= 2, "sets must have rank 2 or more, but have shape ", sets.shape);
  sets.RequireInside();
  if (validates) sets.RequireOrdered();
  return sets;
}

// Integers that compare as the values do.
Tensor SortKeys(const Tensor& values) {
  if (values.dtype() != DType::kString) return Tensor::Of({values.size(), 1}, values.ToIntegers());
  const std::span<const std::string> texts = values.values<std::string>();
  std::vector<std::string_view> sorted(texts.begin(), texts.end());
  std::sort(sorted.begin(), sorted.end());
  std::vector<int64_t> keys;
  for (const std::string_view text : texts)
    keys.push_back(std::lower_bound(sorted.begin(), sorted.end(), text) - sorted.begin());
  return Tensor::Of({values.size(), 1}, keys);
}

Tensor LeadingCoordinates(const SparseTensor& x) { return x.Coordinates(Iota(x.rank() - 1)); }

// Groups the entries that have one value within one set, in the order of sets and then of values.
Groups Members(const SparseTensor& x) {
  return Groups(Concatenate(std::array{LeadingCoordinates(x), SortKeys(x.values)}, 1));
}

// Whether the result has a member, indexed by kInFirst and kInSecond.
using Membership = std::array<bool, 4>;
constexpr int kInFirst = 1;
constexpr int kInSecond = 2;

Membership MembershipOf(std::string operation) {
  for (char& c : operation) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (operation == "a-b") return {false, true, false, false};
  if (operation == "b-a") return {false, false, true, false};
  if (operation == "intersection") return {false, false, false, true};
  Require(operation == "union", "there is no set operation '", operation, "'");
  return {false, true, true, true};
}

SparseTensor Operate(const SparseTensor& a, const SparseTensor& b, Membership membership) {
  const int last = a.rank() - 1;
  Require(a.rank() == b.rank() && Leading(a.shape, last) == Leading(b.shape, last), "the shapes ",
          a.shape, " and ", b.shape, " must agree in all but the last dimension");
  const SparseTensor both(Concatenate(std::array{a.indices, b.indices}, 0),
                          Concatenate(std::array{a.values, b.values}, 0), a.shape);
  const Groups members = Members(both);
  std::vector<int> sides(members.size());
  for (int64_t entry = 0; entry < both.size(); ++entry)
    sides[members.of_row[entry]] |= entry < a.size() ? kInFirst : kInSecond;
  std::vector<int64_t> kept = members.first_rows;
  std::erase_if(kept, [&](int64_t entry) { return !membership[sides[members.of_row[entry]]]; });

  // Numbers the members of each set from zero.
  SparseTensor result = both.Take(kept);
  const Groups sets(LeadingCoordinates(result));
  result.shape[last] = 0;
  for (int64_t entry = 0; entry < result.size(); ++entry) {
    const int64_t place = entry - sets.first_rows[sets.of_row[entry]];
    result.indices.mutable_values<int64_t>()[entry * a.rank() + last] = place;
    result.shape[last] = std::max(result.shape[last], place + 1);
  }
  return result;
}

// For each entry, the place of its set or sequence in a dense tensor of this shape.
std::vector<int64_t> OwnerOffsets(const SparseTensor& x, const Dims& shape) {
  return SparseTensor(LeadingCoordinates(x), x.values, shape).Offsets();
}

using Sequence = std::vector<int64_t>;

// Equal values get equal symbols, and a NaN one of its own.
std::vector<Sequence> Sequences(const SparseTensor& x, const Dims& shape, KeyIndex& symbols,
                                int64_t nan_symbol) {
  x.RequireInside();
  const RowKeys keys(x.values);
  const std::vector<int64_t> owners = OwnerOffsets(x, shape);
  std::vector<Sequence> sequences(ElementCount(shape));
  for (int64_t i = 0; i < x.size(); ++i)
    sequences[owners[i]].push_back(keys.Comparable(i) ? symbols.Insert(keys[i]) : nan_symbol);
  return sequences;
}

int64_t Levenshtein(const Sequence& a, const Sequence& b, const RunContext& run) {
  std::vector<int64_t> costs = Iota(std::ssize(b) + 1);
  for (const int64_t symbol : a) {
    run.ThrowIfStopped();
    int64_t diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const int64_t replaced = diagonal + (symbol == b[j] ? 0 : 1);
      diagonal = costs[j + 1];
      costs[j + 1] = std::min({replaced, diagonal + 1, costs[j] + 1});
    }
  }
  return costs.back();
}

void EditDistance(KernelContext& context, bool normalizes) {
  const SparseTensor hypothesis(context, 0);
  const SparseTensor truth(context, 3);
  Require(truth.rank() >= 2 && truth.rank() == hypothesis.rank(), "the shapes ", hypothesis.shape,
          " and ", truth.shape, " must have one rank, of 2 or more");
  Dims shape = Leading(truth.shape, truth.rank() - 1);
  for (size_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = std::max(shape[axis], hypothesis.shape[axis]);

  Tensor result(DType::kFloat32, shape);
  KeyIndex symbols;
  const std::vector<Sequence> guesses = Sequences(hypothesis, shape, symbols, -1);
  const std::vector<Sequence> answers = Sequences(truth, shape, symbols, -2);
  for (int64_t i = 0; i < result.size(); ++i) {
    const auto distance = static_cast<float>(Levenshtein(guesses[i], answers[i], context.run()));
    result.mutable_values<float>()[i] =
        normalizes && distance > 0 ? distance / static_cast<float>(answers[i].size()) : distance;
  }
  context.SetOutput(0, std::move(result));
}

}  // namespace

Kernel MakeSetOperation(const KernelNode& node) {
  return [membership = MembershipOf(node.attributes.Get<std::string>("set_operation")),
          validates = node.attributes.Get<bool>("validate_indices"),
          first_sparse = node.op.starts_with("Sparse"),
          second_sparse = !node.op.starts_with("DenseToDense")](KernelContext& context) {
    Operate(ReadSets(context, 0, first_sparse, validates),
            ReadSets(context, first_sparse ? 3 : 1, second_sparse, validates), membership)
        .SetOutputs(context);
  };
}

Kernel MakeSetSize(const KernelNode& node) {
  return [validates = node.attributes.Get<bool>("validate_indices")](KernelContext& context) {
    const SparseTensor sets = ReadSets(context, 0, /*sparse=*/true, validates);
    Tensor sizes(DType::kInt32, Leading(sets.shape, sets.rank() - 1));
    for (const int64_t set : OwnerOffsets(sets.Take(Members(sets).first_rows), sizes.shape()))
      ++sizes.mutable_values<int32_t>()[set];
    context.SetOutput(0, std::move(sizes));
  };
}

Kernel MakeEditDistance(const KernelNode& node) {
  return [normalizes = node.attributes.Get<bool>("normalize")](KernelContext& context) {
    EditDistance(context, normalizes);
  };
}

}  // namespace weir::kernels
