// Comparisons, logic and selection.

#include <algorithm>

#include "compiler/ops/elementwise.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

using hlo::Comparison;

constexpr Arguments kUnaryPredicate = {.in = "x: T", .out = "y: bool"};
constexpr Arguments kBinaryPredicate = {.in = "x: T, y: T", .out = "z: bool"};

bool CanBroadcast(const Shape& a, const Shape& b) {
  for (int64_t axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
    if (KnownEqual(a[axis], 1) || KnownEqual(b[axis], 1)) continue;
    if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) return false;
  }
  return true;
}

// Unless `incompatible_shape_error` is set, shapes that do not broadcast give a scalar.
void InferEquality(ShapeInference& op) {
  const bool has_scalar = op.Input(0).rank() == 0 || op.Input(1).rank() == 0;
  if (has_scalar || op.Attr<bool>("incompatible_shape_error")) BroadcastOfInputs(op);
}

void AddEquality(OpTable& table, std::string_view name, Comparison comparison) {
  table.Add(name)
      .In(kBinaryPredicate.in)
      .Out(kBinaryPredicate.out)
      .Attr("T: type, incompatible_shape_error: bool = true")
      .Shape(InferEquality)
      .Lower([comparison](Lowering& op) {
        const Array x = op.Input(0);
        const Array y = op.Input(1);
        if (op.Attr<bool>("incompatible_shape_error") || CanBroadcast(x.shape(), y.shape())) {
          return Compare(comparison, x, y);
        }
        return op.builder().Scalar(DType::kBool, comparison == Comparison::kNe);
      });
}

void AddOrdering(OpTable& table, std::string_view name, Comparison comparison) {
  const auto compare = [comparison](Array x, Array y) { return Compare(comparison, x, y); };
  AddBinary(table, name, "real", compare, kBinaryPredicate);
}

Results LowerApproximateEqual(Lowering& op) {
  RequireSameShape(op.Input(0), op.Input(1));
  const Array distance = Abs(op.Input(0) - op.Input(1));
  const Array tolerance = op.builder().Scalar(DType::kFloat32, op.Attr<float>("tolerance"));
  return distance <= Convert(tolerance, distance.dtype());
}

// The condition is a scalar, picks whole rows, or has the shape of the values.
Results LowerSelect(Lowering& op) {
  const Array condition = op.Input(0);
  const Array on_true = op.Input(1);
  const Array on_false = op.Input(2);
  RequireSameShape(on_true, on_false);

  const int64_t rank = condition.rank();
  const bool has_valid_rank =
      rank == on_true.rank() || rank <= std::min<int64_t>(on_true.rank(), 1);
  Require(has_valid_rank && condition.shape() == on_true.shape().First(rank), "the condition ",
          condition, " must be a scalar, or match the first or all axes of ", on_true);
  return Select(BroadcastInDim(condition, on_true.shape(), hlo::AxisRange(0, rank)), on_true,
                on_false);
}

void InferSelect(ShapeInference& op) {
  op.SetOutput(0, Intersect(op.Input(1), op.Input(2)).value_or(InferredShape()));
}

Results LowerToBool(Lowering& op) {
  const Array x = op.Input(0);
  const Array truth = x.rank() == 0 ? x : op.builder().Scalar(DType::kInt64, x.elements());
  return Convert(truth, DType::kBool);
}

}  // namespace

void RegisterComparisonOps(OpTable& table) {
  AddEquality(table, "Equal", Comparison::kEq);
  AddEquality(table, "NotEqual", Comparison::kNe);
  AddOrdering(table, "Less", Comparison::kLt);
  AddOrdering(table, "LessEqual", Comparison::kLe);
  AddOrdering(table, "Greater", Comparison::kGt);
  AddOrdering(table, "GreaterEqual", Comparison::kGe);
  table.Add("ApproximateEqual")
      .In(kBinaryPredicate.in)
      .Out(kBinaryPredicate.out)
      .Attr("T: numeric, tolerance: float = 0.00001")
      .Shape(SameAsInput)
      .Lower(LowerApproximateEqual);

  AddUnary(table, "IsNan", "floating", hlo::IsNan, kUnaryPredicate);
  AddUnary(table, "IsInf", "floating", hlo::IsInf, kUnaryPredicate);
  AddUnary(table, "IsFinite", "floating", hlo::IsFinite, kUnaryPredicate);

  constexpr Arguments kConnective = {.in = "x: bool, y: bool", .out = "z: bool"};
  AddUnary(table, "LogicalNot", "", hlo::Not, {.in = "x: bool", .out = "y: bool"});
  AddBinary(table, "LogicalAnd", "", hlo::And, kConnective);
  AddBinary(table, "LogicalOr", "", hlo::Or, kConnective);

  table.Add("Select")
      .In("condition: bool, t: T, e: T")
      .Out("output: T")
      .Attr("T: type")
      .Shape(InferSelect)
      .Lower(LowerSelect);
  table.Add("SelectV2")
      .In("condition: bool, t: T, e: T")
      .Out("output: T")
      .Attr("T: type")
      .Shape(BroadcastOfInputs)
      .Lower([](Lowering& op) { return Select(op.Input(0), op.Input(1), op.Input(2)); });
  table.Add("ToBool")
      .In("input: T")
      .Out("output: bool")
      .Attr("T: type")
      .Shape(ScalarOutputs)
      .Lower(LowerToBool);
}

}  // namespace weir::ops
