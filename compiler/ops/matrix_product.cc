// Products of matrices: MatMul, its batched forms, Einsum and Cross.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// Names an axis in a contraction. Letters are their own codes. The axes of an ellipsis, which may
// broadcast, count back from -1.
using Labels = Ints;

bool Contains(const Labels& labels, int64_t label) {
  return std::find(labels.begin(), labels.end(), label) != labels.end();
}

int64_t FirstAxisOf(const Labels& labels, int64_t label) {
  return std::find(labels.begin(), labels.end(), label) - labels.begin();
}

struct Term {
  const Dim& dim(int64_t label) const { return array.dim(FirstAxisOf(labels, label)); }

  // Replaces the array by one that lacks `axis`.
  void Drop(int64_t axis, Array rest) {
    array = rest;
    labels.erase(labels.begin() + axis);
  }

  Array array;
  Labels labels;
};

// Keeps the elements whose indices along the two axes agree.
Array MaskToDiagonal(Array x, int64_t first, int64_t second) {
  const auto index = [&](int64_t axis) { return x.builder().Iota(DType::kInt32, x.shape(), axis); };
  return Select(index(first) == index(second), x, 0);
}

// Takes the diagonal where a label repeats, and sums the axes whose labels nothing else uses.
Term ReduceAlone(Term term, const Labels& wanted) {
  for (int64_t axis = term.array.rank() - 1; axis >= 0; --axis) {
    const int64_t first = FirstAxisOf(term.labels, term.labels[axis]);
    if (first != axis) {
      Require(term.array.dim(first) == term.array.dim(axis), "axes ", first, " and ", axis, " of ",
              term.array, " have the same label but different sizes");
      term.Drop(axis, ReduceSum(MaskToDiagonal(term.array, first, axis), {axis}));
    } else if (!Contains(wanted, term.labels[axis])) {
      term.Drop(axis, ReduceSum(term.array, {axis}));
    }
  }
  return term;
}

// An axis that broadcasts is dropped rather than repeated, which makes it the other term's own: a
// batch of matrices times one matrix is then a single product.
void DropBroadcastAxes(Term& a, Term& b) {
  const std::string operands = StrCat(a.array, " and ", b.array);
  for (const int64_t label : Labels(a.labels)) {
    if (!Contains(b.labels, label) || KnownEqual(a.dim(label), b.dim(label))) continue;

    const bool may_broadcast = label < 0;
    const bool surely_broadcasts =
        may_broadcast && (KnownEqual(a.dim(label), 1) || KnownEqual(b.dim(label), 1));
    if (!surely_broadcasts && a.dim(label) == b.dim(label)) continue;

    Term& single = KnownEqual(b.dim(label), 1) || a.dim(label) != 1 ? b : a;
    Require(may_broadcast && single.dim(label) == 1, "the operands ", operands, " have sizes ",
            a.dim(label), " and ", b.dim(label), " on axes that must match");
    const int64_t axis = FirstAxisOf(single.labels, label);
    single.Drop(axis, Squeeze(single.array, axis));
  }
}

// Multiplies terms without repeated labels, and sums over the shared ones that `result` lacks.
Term Contract(Term a, Term b, const Labels& result) {
  DropBroadcastAxes(a, b);

  hlo::DotAxes axes;
  Labels labels;
  for (int64_t axis = 0; axis < a.array.rank(); ++axis) {
    const int64_t label = a.labels[axis];
    if (!Contains(b.labels, label)) continue;
    const bool is_batch = Contains(result, label);
    (is_batch ? axes.lhs_batch : axes.lhs_contracting).push_back(axis);
    (is_batch ? axes.rhs_batch : axes.rhs_contracting).push_back(FirstAxisOf(b.labels, label));
    if (is_batch) labels.push_back(label);
  }
  for (const int64_t label : a.labels) {
    if (!Contains(b.labels, label)) labels.push_back(label);
  }
  for (const int64_t label : b.labels) {
    if (!Contains(a.labels, label)) labels.push_back(label);
  }
  return {DotGeneral(a.array, b.array, axes), labels};
}

// Orders the axes as `result` does. A label that repeats there makes a diagonal.
Array Arrange(const Term& term, const Labels& result) {
  Ints permutation;
  Ints places;
  Shape shape;
  for (int64_t axis = 0; axis < std::ssize(result); ++axis) {
    Require(Contains(term.labels, result[axis]), "the result has a label that no input has");
    shape.push_back(term.dim(result[axis]));
    if (FirstAxisOf(result, result[axis]) != axis) continue;
    permutation.push_back(FirstAxisOf(term.labels, result[axis]));
    places.push_back(axis);
  }

  Array x = BroadcastInDim(Transpose(term.array, permutation), shape, places);
  for (const int64_t axis : hlo::OtherAxes(places, x.rank())) {
    x = MaskToDiagonal(x, FirstAxisOf(result, result[axis]), axis);
  }
  return x;
}

constexpr std::string_view kEllipsis = "...";

// Reads "ab...c", where the ellipsis stands for `ellipsis_rank` axes.
Labels ParseSubscripts(std::string_view subscripts, int64_t ellipsis_rank) {
  const size_t dots = subscripts.find(kEllipsis);
  Labels labels;
  for (size_t i = 0; i < subscripts.size(); ++i) {
    if (i == dots) {
      labels = hlo::JoinAxes(labels, hlo::AxisRange(-ellipsis_rank, 0));
      i += kEllipsis.size() - 1;
      continue;
    }
    Require(subscripts[i] != '.' && subscripts[i] != ',', "bad subscripts '", subscripts, "'");
    labels.push_back(static_cast<unsigned char>(subscripts[i]));
  }
  return labels;
}

Array LowerEinsum(Lowering& op) {
  const Arrays inputs = op.InputList(0);
  const std::string_view equation = op.Attr<std::string>("equation");
  const size_t arrow = equation.find("->");
  Require(arrow != std::string_view::npos, "the equation '", equation, "' has no '->'");
  const size_t comma = std::min(equation.find(','), arrow);
  Require(inputs.size() == (comma == arrow ? 1 : 2), "the equation '", equation,
          "' does not describe ", inputs.size(), " inputs; there may be one or two");

  std::vector<Term> terms;
  int64_t ellipsis_rank = 0;
  for (const Array input : inputs) {
    const std::string_view subscripts =
        terms.empty() ? equation.substr(0, comma) : equation.substr(comma + 1, arrow - comma - 1);
    const int64_t unnamed =
        std::max<int64_t>(input.rank() - std::ssize(ParseSubscripts(subscripts, 0)), 0);
    terms.push_back({Widen(input), ParseSubscripts(subscripts, unnamed)});
    Require(std::ssize(terms.back().labels) == input.rank(), "the subscripts '", subscripts,
            "' do not fit ", input);
    ellipsis_rank = std::max(ellipsis_rank, unnamed);
  }
  const Labels result = ParseSubscripts(equation.substr(arrow + 2), ellipsis_rank);
  Require(ellipsis_rank == 0 || Contains(result, -1), "the result of '", equation,
          "' needs an ellipsis");

  const Term product =
      terms.size() == 1
          ? ReduceAlone(terms[0], result)
          : Contract(ReduceAlone(terms[0], hlo::JoinAxes(result, terms[1].labels)),
                     ReduceAlone(terms[1], hlo::JoinAxes(result, terms[0].labels)), result);
  return Convert(Arrange(product, result), op.OutputDType());
}

// Multiplies the matrices in the last two axes, and broadcasts the others.
Array MultiplyMatrices(Array a, bool transpose_a, Array b, bool transpose_b, DType dtype) {
  Require(a.dim(transpose_a ? -2 : -1) == b.dim(transpose_b ? -1 : -2),
          "inner dimensions differ: ", a.shape(), transpose_a ? " transposed" : "", " x ",
          b.shape(), transpose_b ? " transposed" : "");
  const auto batch = [](int64_t rank) { return hlo::AxisRange(2 - rank, 0); };
  const auto term = [&](Array x, const Labels& matrix) -> Term {
    return {Widen(Convert(x, dtype)), hlo::JoinAxes(batch(x.rank()), matrix)};
  };
  const Labels result = hlo::JoinAxes(batch(std::max(a.rank(), b.rank())), {'m', 'n'});
  const Term product = Contract(term(a, transpose_a ? Labels{'k', 'm'} : Labels{'m', 'k'}),
                                term(b, transpose_b ? Labels{'n', 'k'} : Labels{'k', 'n'}), result);
  return Convert(Arrange(product, result), dtype);
}

Array LowerMatMul(Lowering& op) {
  return MultiplyMatrices(op.InputOfRank(0, 2), op.Attr<bool>("transpose_a"), op.InputOfRank(1, 2),
                          op.Attr<bool>("transpose_b"), op.OutputDType());
}

Array LowerBatchMatMul(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 2);
  const Array y = op.InputOfMinRank(1, 2);
  Require(op.name() != "BatchMatMul" || x.shape().First(-2) == y.shape().First(-2),
          "the batch dimensions of ", x, " and ", y, " must be equal");
  const bool adjoint_x = op.Attr<bool>("adj_x");
  const bool adjoint_y = op.Attr<bool>("adj_y");
  return MultiplyMatrices(adjoint_x ? Conj(x) : x, adjoint_x, adjoint_y ? Conj(y) : y, adjoint_y,
                          op.OutputDType());
}

void InferMatMul(ShapeInference& op) {
  op.SetOutput(0, {op.Input(0).dim(op.Attr<bool>("transpose_a") ? 1 : 0),
                   op.Input(1).dim(op.Attr<bool>("transpose_b") ? 0 : 1)});
}

Array LowerCross(Lowering& op) {
  const Array a = op.InputOfMinRank(0, 1);
  const Array b = op.Input(1);
  Require(a.shape() == b.shape() && a.dim(-1) == 3,
          "the inputs must have one shape that ends in 3, but are ", a, " and ", b);
  const auto component = [&](int64_t i, int64_t j) {
    return IndexInDim(a, -1, i) * IndexInDim(b, -1, j) -
           IndexInDim(a, -1, j) * IndexInDim(b, -1, i);
  };
  return hlo::Stack({component(1, 2), component(2, 0), component(0, 1)}, a.rank() - 1);
}

}  // namespace

void RegisterMatrixProductOps(OpTable& table) {
  constexpr char kTranspositions[] = "transpose_a: bool = false, transpose_b: bool = false";
  table.Add("MatMul")
      .In("a: T, b: T")
      .Out("product: T")
      .Attr(kTranspositions)
      .Attr("T: numeric, grad_a: bool = false, grad_b: bool = false")
      .Shape(InferMatMul)
      .Lower(LowerMatMul);
  table.Add("SparseMatMul")
      .In("a: Ta, b: Tb")
      .Out("product: float")
      .Attr(kTranspositions)
      .Attr("a_is_sparse: bool = false, b_is_sparse: bool = false")
      .Attr("Ta: {float, bfloat16} = float, Tb: {float, bfloat16} = float")
      .Shape(InferMatMul)
      .Lower(LowerMatMul);

  constexpr char kAdjoints[] =
      "adj_x: bool = false, adj_y: bool = false, grad_x: bool = false, grad_y: bool = false";
  for (const char* name : {"BatchMatMul", "BatchMatMulV2"}) {
    table.Add(name)
        .In("x: T, y: T")
        .Out("output: T")
        .Attr("T: numeric")
        .Attr(kAdjoints)
        .Lower(LowerBatchMatMul);
  }
  table.Add("BatchMatMulV3")
      .In("x: Ta, y: Tb")
      .Out("output: Tout")
      .Attr("Ta: numeric, Tb: numeric, Tout: numeric")
      .Attr(kAdjoints)
      .Lower(LowerBatchMatMul);

  table.Add("Einsum")
      .In("inputs: N * T")
      .Out("output: T")
      .Attr("equation: string, N: int >= 1, T: numeric")
      .Lower(LowerEinsum);
  table.Add("Cross")
      .In("a: T, b: T")
      .Out("product: T")
      .Attr("T: real")
      .Shape(SameAsInput)
      .Lower(LowerCross);
}

}  // namespace weir::ops
