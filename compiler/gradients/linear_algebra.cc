// Products, solutions and factorisations of matrices, and Fourier transforms.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/gradients/rule.h"

namespace weir::gradients {
namespace {

// Each flag asks for the adjoint of its matrix.
Value Product(const Value& a, bool adjoint_a, const Value& b, bool adjoint_b) {
  return Op("BatchMatMulV2", {a, b}, {{"adj_x", adjoint_a}, {"adj_y", adjoint_b}});
}

Values MatMulGradient(const Backward& op) {
  const auto product = [](const Value& a, bool transpose_a, const Value& b, bool transpose_b) {
    return Op("MatMul", {a, b}, {{"transpose_a", transpose_a}, {"transpose_b", transpose_b}});
  };
  const bool flip_a = op.Attr<bool>("transpose_a");
  const bool flip_b = op.Attr<bool>("transpose_b");
  const Value a = Conj(op.x(0));
  const Value b = Conj(op.x(1));
  return {flip_a ? product(b, flip_b, op.dy(), true) : product(op.dy(), false, b, !flip_b),
          flip_b ? product(op.dy(), true, a, flip_a) : product(a, !flip_a, op.dy(), false)};
}

Values BatchMatMulGradient(const Backward& op) {
  const bool flip_a = op.Attr<bool>("adj_x");
  const bool flip_b = op.Attr<bool>("adj_y");
  const Value& a = op.x(0);
  const Value& b = op.x(1);
  const Value by_a =
      flip_a ? Product(b, flip_b, op.dy(), true) : Product(op.dy(), false, b, !flip_b);
  const Value by_b =
      flip_b ? Product(op.dy(), true, a, flip_a) : Product(a, !flip_a, op.dy(), false);
  return {Unbroadcast(by_a, a), Unbroadcast(by_b, b)};
}

constexpr std::string_view kEllipsis = "...";

// The gradient for `x`, whose axes have the labels `wanted`, from `sources` with the labels
// `given`. A label that only `x` has was summed over, and the gradient is broadcast along it.
Value EinsumGradient(const Value& x, const std::string& wanted, const Values& sources,
                     const std::string& given) {
  std::string contracted;
  std::vector<int> summed_axes;
  const size_t ellipsis = wanted.find(kEllipsis);
  for (size_t position = 0; position < wanted.size(); ++position) {
    const char label = wanted[position];
    if (label != '.' && std::ranges::count(wanted, label) > 1)
      Unsupported("it has no gradient for a repeated label");
    if (given.find(label) != std::string::npos) {
      contracted += label;
    } else {
      // After an ellipsis, only the distance from the end is known.
      summed_axes.push_back(
          static_cast<int>(position < ellipsis ? position : position - wanted.size()));
    }
  }
  // Batch axes that only the other operand has must be in the result, from which they are summed.
  const bool has_foreign_batch =
      ellipsis == std::string::npos && given.find(kEllipsis) != std::string::npos;
  Value gradient =
      Op("Einsum", sources,
         {{"equation", StrCat(given, "->", has_foreign_batch ? kEllipsis : "", contracted)}});
  if (has_foreign_batch)
    gradient = Sum(gradient, Iota(RankOf(gradient) - static_cast<double>(contracted.size())));

  // Each axis is inserted once those between it and its end are there.
  std::ranges::sort(summed_axes, {}, [](int axis) { return std::abs(axis); });
  for (const int axis : summed_axes) gradient = Op("ExpandDims", {gradient, axis});
  if (ellipsis != std::string::npos) {
    const Value extra_axes = Iota(RankOf(gradient) - RankOf(x)) + static_cast<double>(ellipsis);
    gradient = Sum(gradient, extra_axes);
  }
  const Value common = Op("BroadcastArgs", {ShapeOf(gradient), ShapeOf(x)});
  return Unbroadcast(Op("BroadcastTo", {gradient, common}), x);
}

Values EinsumGradients(const Backward& op) {
  std::string equation = op.Attr<std::string>("equation");
  std::erase(equation, ' ');
  const size_t arrow = equation.find("->");
  Require(arrow != std::string::npos, "its equation has no '->'");
  const std::string result = equation.substr(arrow + 2);
  const size_t comma = std::min(equation.find(','), arrow);
  const std::string first = equation.substr(0, comma);
  if (op.xs().size() == 1) return {EinsumGradient(op.x(), first, {op.dy()}, result)};

  const std::string second = equation.substr(comma + 1, arrow - comma - 1);
  return {EinsumGradient(op.x(0), first, {op.dy(), Conj(op.x(1))}, result + "," + second),
          EinsumGradient(op.x(1), second, {op.dy(), Conj(op.x(0))}, result + "," + first)};
}

Value Adjoint(const Value& matrices) {
  return Op("Einsum", {Conj(matrices)}, {{"equation", std::string("...ij->...ji")}});
}

Value Triangle(const Value& matrices, bool lower) {
  const Value all = Tensor::Scalar(int64_t{-1});
  const Value none = Tensor::Scalar(int64_t{0});
  return Op("MatrixBandPart", {matrices, lower ? all : none, lower ? none : all});
}

// One number for each matrix, in a shape that broadcasts over it.
Value PerMatrix(const Value& numbers) {
  return Op("ExpandDims", {Op("ExpandDims", {numbers, -1}), -1});
}

Value InverseAdjoint(const Value& matrices) {
  return Op("MatrixInverse", {matrices}, {{"adjoint", true}});
}

Values InverseGradient(const Backward& op) {
  const bool adjoint = op.Attr<bool>("adjoint");
  return {-Product(op.y(), !adjoint, Product(op.dy(), adjoint, op.y(), !adjoint), false)};
}

Values SolveGradient(const Backward& op) {
  const bool adjoint = op.Attr<bool>("adjoint");
  const Value by_right_side = op.Similar(op.op(), {op.x(), op.dy()}, {{"adjoint", !adjoint}});
  Value by_matrix = adjoint ? -Product(op.y(), false, by_right_side, true)
                            : -Product(by_right_side, false, op.y(), true);
  if (op.op() == "MatrixTriangularSolve") by_matrix = Triangle(by_matrix, op.Attr<bool>("lower"));
  return {Unbroadcast(by_matrix, op.x(0)), Unbroadcast(by_right_side, op.x(1))};
}

// As in TensorFlow, it is that for a Hermitian input, both of whose halves move together.
Values CholeskyGradient(const Backward& op) {
  const auto solve = [&](const Value& right_side) {
    return Op("MatrixTriangularSolve", {op.y(), right_side}, {{"adjoint", true}});
  };
  const Value full = Product(op.y(), true, op.dy(), false);
  const Value middle =
      Triangle(Op("MatrixSetDiag", {full, Op("MatrixDiagPart", {full}) * 0.5}), /*lower=*/true);
  const Value gradient = solve(Adjoint(solve(middle)));
  return {(gradient + Adjoint(gradient)) * 0.5};
}

void AddFourierRules(RuleTable& table) {
  for (const int rank : {1, 2, 3}) {
    const std::string forward = rank == 1 ? "FFT" : StrCat("FFT", rank, "D");
    const auto points = [rank](const Backward& op) {
      Value count = DimOf(op.x(), -1);
      for (int axis = 2; axis <= rank; ++axis) count = count * DimOf(op.x(), -axis);
      return Cast(count, op.x().dtype());
    };
    Add(table, forward,
        [=](const Backward& op) { return Values{Op("I" + forward, {op.dy()}) * points(op)}; });
    Add(table, "I" + forward,
        [=](const Backward& op) { return Values{Op(forward, {op.dy()}) / points(op)}; });
  }
}

}  // namespace

void AddLinearAlgebraRules(RuleTable& table) {
  Add(table, "MatMul", MatMulGradient);
  Add(table, "BatchMatMul BatchMatMulV2 BatchMatMulV3", BatchMatMulGradient);
  Add(table, "Einsum", EinsumGradients);
  Add(table, "Cross", [](const Backward& op) {
    return Values{Op("Cross", {op.x(1), op.dy()}), Op("Cross", {op.dy(), op.x(0)})};
  });

  Add(table, "MatrixInverse", InverseGradient);
  Add(table, "MatrixSolve MatrixTriangularSolve", SolveGradient);
  Add(table, "Cholesky", CholeskyGradient);
  Add(table, "MatrixDeterminant", [](const Backward& op) {
    return Values{PerMatrix(op.dy() * Conj(op.y())) * InverseAdjoint(op.x())};
  });
  Add(table, "LogMatrixDeterminant", [](const Backward& op) {
    if (IsComplex(op.x().dtype())) Unsupported("it has no gradient for complex numbers");
    return Values{PerMatrix(op.dy(1)) * InverseAdjoint(op.x())};
  });
  AddFourierRules(table);
}

}  // namespace weir::gradients
