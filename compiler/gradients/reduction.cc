// Reductions, scans, and reductions over segments.

#include "compiler/gradients/rule.h"

namespace weir::gradients {
namespace {

// Gives `reduced`, which has the shape of the reduction's output, the axes that were reduced.
Value KeepingDims(const Backward& op, const Value& reduced) {
  return op.Attr<bool>("keep_dims")
             ? reduced
             : ReshapeLike(reduced, Sum(op.x(), op.x(1), /*keep_dims=*/true));
}

Value Spread(const Backward& op, const Value& reduced) {
  return Op("BroadcastTo", {KeepingDims(op, reduced), ShapeOf(op.x())});
}

Value Indicator(const Value& x, const Value& wanted) {
  return Cast(Op("Equal", {x, wanted}), x.dtype());
}

Values MeanGradient(const Backward& op) {
  const Value count = SizeOf(op.x()) / Op("Maximum", {SizeOf(op.y()), 1});
  return {Spread(op, op.dy() / Cast(count, op.dy().dtype()))};
}

// Elements that tie share the gradient.
Values ExtremeGradient(const Backward& op) {
  const Value chosen = Indicator(op.x(), KeepingDims(op, op.y()));
  return {chosen * (KeepingDims(op, op.dy()) / Sum(chosen, op.x(1), /*keep_dims=*/true))};
}

// The product of the other elements, found without dividing by zero.
Values ProductGradient(const Backward& op) {
  const Value zeros = Indicator(op.x(), ScalarLike(op.x(), 0));
  const Value factors = op.x() + zeros;
  const Value others = Op("Prod", {factors, op.x(1)}, {{"keep_dims", true}}) / factors;
  const Value no_other_zero = Op("Equal", {Sum(zeros, op.x(1), /*keep_dims=*/true), zeros});
  return {KeepingDims(op, op.dy()) * Conj(Masked(no_other_zero, others))};
}

Value SumBackwards(const Backward& op, const Value& terms) {
  return op.Similar("Cumsum", {terms, op.x(1)}, {{"reverse", !op.Attr<bool>("reverse")}});
}

// Without a zero before it, an element's gradient is a quotient. The first zero gets the products
// that the scan would have made with a one in its place, and what follows gets nothing.
Values CumulativeProductGradient(const Backward& op) {
  const Value zeros = Indicator(op.x(), ScalarLike(op.x(), 0));
  const Value zeros_before = op.Similar("Cumsum", {zeros, op.x(1)}, {{"exclusive", true}});
  const Value first_zero = zeros * Indicator(zeros_before, ScalarLike(op.x(), 0));
  const Value without_it = op.Similar("Cumprod", {op.x() + first_zero, op.x(1)});
  return {SumBackwards(op, op.dy() * Conj(op.y())) / Conj(op.x() + zeros) +
          first_zero * SumBackwards(op, op.dy() * Conj(without_it))};
}

// The row of `rows` for each segment id, or zeros for an id that is negative.
Value RowsOf(const Value& rows, const Value& ids) {
  const Value padded = Op("ConcatV2", {Sum(ZerosLike(rows), 0, /*keep_dims=*/true), rows, 0});
  return Op("GatherV2", {padded, Op("Maximum", {Int32(ids) + 1, 0}), 0});
}

Value SegmentSum(const Backward& op, const Value& terms) {
  return Op("UnsortedSegmentSum", {terms, op.x(1), DimOf(op.y(), 0)});
}

Values SegmentExtremeGradient(const Backward& op) {
  const Value chosen = Indicator(op.x(), RowsOf(op.y(), op.x(1)));
  return {chosen * RowsOf(Op("DivNoNan", {op.dy(), SegmentSum(op, chosen)}), op.x(1))};
}

Values SegmentProductGradient(const Backward& op) {
  const Value& ids = op.x(1);
  const Value zeros = Indicator(op.x(), ScalarLike(op.x(), 0));
  const Value factors = op.x() + zeros;
  const Value others =
      RowsOf(Op("UnsortedSegmentProd", {factors, ids, DimOf(op.y(), 0)}), ids) / factors;
  const Value no_other_zero = Op("Equal", {RowsOf(SegmentSum(op, zeros), ids), zeros});
  return {RowsOf(op.dy(), ids) * Conj(Masked(no_other_zero, others))};
}

void AddSegmentRules(RuleTable& table) {
  Add(table, "SegmentSum SegmentSumV2 UnsortedSegmentSum",
      [](const Backward& op) { return Values{RowsOf(op.dy(), op.x(1))}; });
  Add(table, "SegmentMean", [](const Backward& op) {
    const Value counts = SegmentSum(op, Op("OnesLike", {op.x()}));
    return Values{RowsOf(Op("DivNoNan", {op.dy(), counts}), op.x(1))};
  });
  Add(table,
      "SegmentMax SegmentMaxV2 SegmentMin SegmentMinV2 UnsortedSegmentMax UnsortedSegmentMin",
      SegmentExtremeGradient);
  Add(table, "SegmentProd SegmentProdV2 UnsortedSegmentProd", SegmentProductGradient);

  for (const std::string name : {"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN"}) {
    Add(table, StrCat(name, " ", name, "WithNumSegments"), [name](const Backward& op) {
      return Values{Op(name + "Grad", {op.dy(), op.x(1), op.x(2), DimOf(op.x(), 0)})};
    });
  }
}

}  // namespace

void AddReductionRules(RuleTable& table) {
  Add(table, "Sum", [](const Backward& op) { return Values{Spread(op, op.dy())}; });
  Add(table, "Mean", MeanGradient);
  Add(table, "Max Min", ExtremeGradient);
  Add(table, "Prod", ProductGradient);
  Add(table, "EuclideanNorm", [](const Backward& op) {
    const Value real_dy = IsComplex(op.dy().dtype()) ? (op.dy() + Conj(op.dy())) * 0.5 : op.dy();
    return Values{op.x() * KeepingDims(op, real_dy / op.y())};
  });
  Add(table, "L2Loss", [](const Backward& op) { return Values{op.x() * op.dy()}; });
  Add(table, "Cumsum", [](const Backward& op) { return Values{SumBackwards(op, op.dy())}; });
  Add(table, "Cumprod", CumulativeProductGradient);
  AddSegmentRules(table);
}

}  // namespace weir::gradients
