#include "runtime/kernels/array/segment.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

// What a segment's sum is divided by.
enum class Divisor : uint8_t { kNone, kCount, kRootOfCount };

struct Reduction {
  Combiner combiner = Combiner::kAdd;
  Divisor divisor = Divisor::kNone;
};

Reduction ReductionOf(std::string_view op) {
  const auto is = [&](std::string_view word) { return op.find(word) != std::string_view::npos; };
  if (is("Mean")) return {.divisor = Divisor::kCount};
  if (is("SqrtN")) return {.divisor = Divisor::kRootOfCount};
  return {.combiner = CombinerNamedIn(op).value_or(Combiner::kAdd)};
}

// The least number of segments that holds these ids.
int64_t CountSegments(const Indices& ids) {
  if (ids.size() == 0) return 0;
  Require(ids[0] >= 0, "a segment id is negative: ", ids[0]);
  Require(std::is_sorted(ids.begin(), ids.end()), "the segment ids are not increasing");
  return CheckedAdd(ids[ids.size() - 1], 1);
}

// Divides each row of `sums`, which is a segment.
void Normalize(Tensor& sums, const Indices& ids, Divisor divisor) {
  if (divisor == Divisor::kNone || sums.size() == 0) return;
  std::vector<double> divisors(sums.dim(0));
  for (const int64_t id : ids) ++divisors[id];
  for (double& value : divisors) {
    value = std::max(1.0, divisor == Divisor::kCount ? value : std::sqrt(value));
  }
  Dims column(sums.rank(), 1);
  column[0] = sums.dim(0);
  CombineInto(Combiner::kDivide, sums,
              Broadcast(Tensor::FromDoubles(sums.dtype(), column, divisors), sums.shape()));
}

// Row rows[i] of `data` belongs to segment ids[i].
Tensor Reduce(const Tensor& data, std::span<const int64_t> rows, const Indices& ids,
              int64_t segments, Reduction reduction) {
  const Dims shape = WithRows(data, segments);
  const std::vector<int64_t> identity = {reduction.combiner == Combiner::kMultiply ? 1 : 0};
  Tensor result = Filled(Tensor::FromIntegers(data.dtype(), {}, identity), shape);
  const int64_t row_size = RowSize(data);
  if (reduction.combiner == Combiner::kMaximum || reduction.combiner == Combiner::kMinimum) {
    // An empty segment stays zero, and any other starts as one of its rows.
    ScatterRows(result, ids.values(), TakeRows(data, rows), row_size);
  }
  CombineRows(reduction.combiner, result, ids.values(), data, rows, row_size);
  Normalize(result, ids, reduction.divisor);
  return result;
}

void SegmentReduction(KernelContext& context, Reduction reduction) {
  const Tensor& data = RequireMinRank(context.input(0), 1, "data");
  const Indices ids(RequireRank(context.input(1), 1, "segment_ids"));
  Require(ids.size() == data.dim(0), "there must be a segment id for each row of ", data);
  const Tensor result = Reduce(Widened(data), Iota(ids.size()), ids, CountSegments(ids), reduction);
  context.SetOutput(0, Converted(result, data.dtype()));
}

void SparseSegmentReduction(KernelContext& context, Reduction reduction) {
  const Tensor& data = RequireMinRank(context.input(0), 1, "data");
  const Indices rows(RequireRank(context.input(1), 1, "indices"));
  const Indices ids(RequireRank(context.input(2), 1, "segment_ids"));
  Require(rows.size() == ids.size(), "'indices' and 'segment_ids' differ in length");
  for (const int64_t row : rows) RequireIndex(row, data.dim(0), "'indices'");
  const int64_t needed = CountSegments(ids);
  const int64_t segments =
      context.num_inputs() > 3 ? ScalarInteger(context.input(3), "num_segments") : needed;
  Require(segments >= needed, "'num_segments' is ", segments, ", but the ids need ", needed);

  // Only the rows in use of a table of 16-bit floats are widened.
  const bool is_half = IsFloat(data.dtype()) && SizeOf(data.dtype()) == 2;
  const Tensor result = is_half ? Reduce(Widened(TakeRows(data, rows.values())), Iota(ids.size()),
                                         ids, segments, reduction)
                                : Reduce(data, rows.values(), ids, segments, reduction);
  context.SetOutput(0, Converted(result, data.dtype()));
}

void SparseSegmentGradient(KernelContext& context, Divisor divisor) {
  const Tensor& gradient = RequireMinRank(context.input(0), 1, "grad");
  std::vector<int64_t> rows = RequireRank(context.input(1), 1, "indices").ToIntegers();
  const Indices ids(RequireRank(context.input(2), 1, "segment_ids"));
  int64_t row_count = ScalarInteger(context.input(3), "output_dim0");
  Require(std::ssize(rows) == ids.size(), "'indices' and 'segment_ids' differ in length");
  for (const int64_t row : rows) RequireIndex(row, row_count, "'indices'");
  for (const int64_t id : ids) RequireIndex(id, gradient.dim(0), "'segment_ids'");

  // The V2 ops give only the rows that are used, and their numbers.
  if (context.num_outputs() > 1) {
    std::vector<int64_t> used = rows;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (int64_t& row : rows) row = std::lower_bound(used.begin(), used.end(), row) - used.begin();
    row_count = std::ssize(used);
    context.SetOutput(1, Tensor::FromIntegers(context.input(1).dtype(), {row_count}, used));
  }

  Tensor shares = Widened(gradient).Clone();
  Normalize(shares, ids, divisor);
  Tensor result(shares.dtype(), WithRows(shares, row_count));
  CombineRows(Combiner::kAdd, result, rows, shares, ids.values(), RowSize(shares));
  context.SetOutput(0, Converted(result, gradient.dtype()));
}

}  // namespace

Kernel MakeSegmentReduction(const KernelNode& node) {
  return [reduction = ReductionOf(node.op)](KernelContext& context) {
    SegmentReduction(context, reduction);
  };
}

Kernel MakeSparseSegmentReduction(const KernelNode& node) {
  return [reduction = ReductionOf(node.op)](KernelContext& context) {
    SparseSegmentReduction(context, reduction);
  };
}

Kernel MakeSparseSegmentGradient(const KernelNode& node) {
  return [divisor = ReductionOf(node.op).divisor](KernelContext& context) {
    SparseSegmentGradient(context, divisor);
  };
}

}  // namespace weir::kernels
