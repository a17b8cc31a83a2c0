#include "runtime/kernels/array/unique.h"

#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/key_index.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

// The distinct rows of a tensor, each of which is a class of its rows.
struct Classes {
  std::vector<int64_t> of_row;
  std::vector<int64_t> first_rows;
  std::vector<int64_t> counts;
};

Classes Classify(const RowKeys& keys) {
  Classes classes = {.of_row = Integers(keys.size())};
  KeyIndex index;
  std::vector<int64_t> class_of_key;
  for (int64_t row = 0; row < keys.size(); ++row) {
    int64_t number = std::ssize(classes.counts);
    if (keys.Comparable(row)) {
      const int64_t key = index.Insert(keys[row]);
      if (key == std::ssize(class_of_key)) class_of_key.push_back(number);
      number = class_of_key[key];
    }
    if (number == std::ssize(classes.counts)) {
      classes.first_rows.push_back(row);
      classes.counts.push_back(0);
    }
    classes.of_row[row] = number;
    ++classes.counts[number];
  }
  return classes;
}

Tensor IndexVector(DType dtype, const std::vector<int64_t>& values) {
  return Tensor::FromIntegers(dtype, {std::ssize(values)}, values);
}

void Unique(KernelContext& context, DType index_type) {
  const Tensor& x = context.input(0);
  const bool has_axis = context.num_inputs() > 1 && context.input(1).size() > 0;
  if (!has_axis) RequireRank(x, 1, "x");
  const int axis = has_axis ? NormalizeAxis(ScalarInteger(context.input(1), "axis"), x.rank()) : 0;
  Dims swap_axes = Iota(x.rank());
  std::swap(swap_axes[0], swap_axes[axis]);

  const Tensor rows = Transposed(x, swap_axes);
  const Classes classes = Classify(RowKeys(rows, 1));
  context.SetOutput(0, Transposed(TakeRows(rows, classes.first_rows), swap_axes));
  context.SetOutput(1, IndexVector(index_type, classes.of_row));
  if (context.num_outputs() > 2) context.SetOutput(2, IndexVector(index_type, classes.counts));
}

void ListDiff(KernelContext& context, DType index_type) {
  const RowKeys x(RequireRank(context.input(0), 1, "x"));
  const RowKeys y(RequireRank(context.input(1), 1, "y"));
  KeyIndex excluded;
  for (int64_t i = 0; i < y.size(); ++i) {
    if (y.Comparable(i)) excluded.Insert(y[i]);
  }
  std::vector<int64_t> kept;
  for (int64_t i = 0; i < x.size(); ++i) {
    if (excluded.Find(x[i]) == KeyIndex::kAbsent) kept.push_back(i);
  }
  context.SetOutput(0, TakeRows(context.input(0), kept));
  context.SetOutput(1, IndexVector(index_type, kept));
}

}  // namespace

Kernel MakeUnique(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_idx")](KernelContext& context) {
    Unique(context, dtype);
  };
}

Kernel MakeListDiff(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_idx")](KernelContext& context) {
    ListDiff(context, dtype);
  };
}

}  // namespace weir::kernels
