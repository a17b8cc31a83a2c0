// Reductions over axes, and running reductions along one.

#include <algorithm>
#include <string>

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/scan.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// The result may be of a wider dtype than the input.
using Reducer = Array (*)(Array x, const Ints& axes);

Array Sum(Array x, const Ints& axes) { return ReduceSum(Widen(x), axes); }
Array Product(Array x, const Ints& axes) { return ReduceProduct(Widen(x), axes); }

Array Mean(Array x, const Ints& axes) {
  const Dim count = x.shape().Pick(axes).elements();
  if (!IsInteger(x.dtype())) return Sum(x, axes) / count;
  const DType wide = IsUnsignedInteger(x.dtype()) ? DType::kUInt64 : DType::kInt64;
  return ReduceSum(Convert(x, wide), axes) / Max(count, 1);
}

Array EuclideanNorm(Array x, const Ints& axes) {
  const Array wide = Widen(x);
  const Array squares = ReduceSum(Real(wide * Conj(wide)), axes);
  return Sqrt(IsInteger(x.dtype()) ? Convert(squares, DType::kFloat64) : squares);
}

void InferReduction(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  const bool keep_dims = op.Attr<bool>("keep_dims");
  const std::optional<Ints> known_axes = op.InputInts(1);
  if (!input.is_ranked()) return;
  if (!known_axes) {
    const int64_t count = keep_dims ? 0 : op.Input(1).elements();
    if (count == kUnknown || count > input.rank()) return;
    return op.SetOutput(0, InferredShape::OfRank(input.rank() - count));
  }

  const Ints axes = DistinctAxes(*known_axes, input.rank());
  Ints dims;
  for (int64_t axis = 0; axis < input.rank(); ++axis) {
    if (!std::binary_search(axes.begin(), axes.end(), axis)) {
      dims.push_back(input.dim(axis));
    } else if (keep_dims) {
      dims.push_back(1);
    }
  }
  op.SetOutput(0, dims);
}

// `element` is the dtype of the input and the output.
OpDef& AddReduction(OpTable& table, std::string_view name, Reducer reducer,
                    const std::string& element = "T") {
  return table.Add(name)
      .In("input: " + element + ", reduction_indices: Tidx")
      .Out("output: " + element)
      .Attr("keep_dims: bool = false, Tidx: index = int32")
      .ShapeLike("reduction_indices")
      .Shape(InferReduction)
      .Lower([reducer](Lowering& op) {
        const Array x = op.Input(0);
        const Ints axes = DistinctAxes(op.InputInts(1), x.rank());
        const Array reduced = Convert(reducer(x, axes), x.dtype());
        return op.Attr<bool>("keep_dims") ? KeepDims(reduced, axes) : reduced;
      });
}

// log(exp(a) + exp(b)), without overflow.
Array LogAddExp(Array a, Array b) {
  const Array larger = Maximum(a, b);
  return Select(IsInf(larger), larger, larger + Log1p(Exp(Minimum(a, b) - larger)));
}

OpDef& AddScan(OpTable& table, std::string_view name, double identity,
               const hlo::Combiner& combine) {
  return table.Add(name)
      .In("x: T, axis: Tidx")
      .Out("out: T")
      .Attr("exclusive: bool = false, reverse: bool = false, Tidx: index = int32")
      .ShapeLike("axis")
      .Shape(SameAsInput)
      .Lower([identity, combine](Lowering& op) {
        const hlo::ScanOptions options = {.exclusive = op.Attr<bool>("exclusive"),
                                          .reverse = op.Attr<bool>("reverse")};
        const Array scanned = Scan(Widen(op.Input(0)), op.InputInt(1), identity, combine, options);
        return Convert(scanned, op.OutputDType());
      });
}

}  // namespace

void RegisterReductionOps(OpTable& table) {
  AddReduction(table, "Sum", Sum).Attr("T: numeric");
  AddReduction(table, "Prod", Product).Attr("T: numeric");
  AddReduction(table, "Mean", Mean).Attr("T: numeric");
  AddReduction(table, "EuclideanNorm", EuclideanNorm).Attr("T: numeric");
  AddReduction(table, "Max", hlo::ReduceMax).Attr("T: {real, quantized}");
  AddReduction(table, "Min", hlo::ReduceMin).Attr("T: {real, quantized}");
  AddReduction(table, "All", hlo::ReduceAll, "bool");
  AddReduction(table, "Any", hlo::ReduceAny, "bool");

  AddScan(table, "Cumsum", 0, hlo::Add).Attr("T: numeric");
  AddScan(table, "Cumprod", 1, hlo::Mul).Attr("T: numeric");
  AddScan(table, "CumulativeLogsumexp", -hlo::kInfinity, LogAddExp).Attr("T: floating");
}

}  // namespace weir::ops
