// Factorisations of matrices, and solutions of linear systems.

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/linear_algebra/factorization.h"

namespace weir::ops {
namespace {

Array SquareMatrices(const Lowering& op, int index) {
  const Array x = op.InputOfMinRank(index, 2);
  Require(x.dim(-2) == x.dim(-1), "the matrices must be square, but are ", x);
  return Widen(x);
}

// A matrix that is not positive definite gives a triangle of NaNs.
Array LowerCholesky(Lowering& op) {
  const Array x = SquareMatrices(op, 0);
  if (x.elements() == 0) return op.Input(0);

  const Ints matrix = {x.rank() - 2, x.rank() - 1};
  const Array row = op.builder().Iota(DType::kInt32, x.shape(), matrix[0]);
  const Array column = op.builder().Iota(DType::kInt32, x.shape(), matrix[1]);
  const Array factor = Cholesky(x);
  const Array succeeded = KeepDims(ReduceAll((row != column) | (Real(factor) > 0), matrix), matrix);
  return Convert(Select(row >= column, Select(succeeded, factor, hlo::kNan), 0), op.OutputDType());
}

Array LowerTriangularSolve(Lowering& op) {
  using Transposition = hlo::TriangularSolveOptions::Transposition;
  const Array matrix = SquareMatrices(op, 0);
  const Array right = Widen(op.InputOfMinRank(1, 2));
  Require(matrix.dim(-2) == right.dim(-2), "'rhs' must have as many rows as ", matrix, ", but is ",
          right);

  const Shape batch = BroadcastShapes(matrix.shape().First(-2), right.shape().First(-2));
  const auto batched = [&](Array x) { return BroadcastTo(x, Join(batch, x.shape().From(-2))); };
  const hlo::TriangularSolveOptions options = {
      .lower = op.Attr<bool>("lower"),
      .transposition = op.Attr<bool>("adjoint") ? Transposition::kAdjoint : Transposition::kNone};
  return Convert(TriangularSolve(batched(matrix), batched(right), options), op.OutputDType());
}

// The three diagonals are row vectors, of which the outer two each have an unused element.
Array LowerTridiagonalMatMul(Lowering& op) {
  const Array x = op.InputOfMinRank(3, 2);
  const Shape expected = Join(x.shape().First(-2), {1, x.dim(-2)});
  const auto diagonal = [&](int index) {
    Require(op.Input(index).shape() == expected, "the diagonals must have shape ", expected,
            ", but one is ", op.Input(index));
    return SwapAxes(op.Input(index), -2, -1);
  };
  return diagonal(0) * PadInDim(x, 0, -2, -1, 1) + diagonal(1) * x +
         diagonal(2) * PadInDim(x, 0, -2, 1, -1);
}

void InferOnePerMatrix(ShapeInference& op) { op.SetAllOutputs(op.Input(0).First(-2)); }

void InferSolution(ShapeInference& op) {
  op.SetOutput(0, Join(op.Input(0).First(-2), {op.Input(0).dim(-1), op.Input(1).dim(-1)}));
}

}  // namespace

void RegisterLinearAlgebraOps(OpTable& table) {
  const auto add = [&](const char* name, const char* inputs, const char* outputs) -> OpDef& {
    return table.Add(name).In(inputs).Out(outputs).Attr("T: inexact");
  };
  constexpr char kAdjoint[] = "adjoint: bool = false";
  constexpr char kFull[] = "full_matrices: bool = false";

  add("Cholesky", "input: T", "output: T").Shape(SameAsInput).Lower(LowerCholesky);
  add("MatrixTriangularSolve", "matrix: T, rhs: T", "output: T")
      .Attr("lower: bool = true")
      .Attr(kAdjoint)
      .Lower(LowerTriangularSolve);
  add("TridiagonalMatMul", "superdiag: T, maindiag: T, subdiag: T, rhs: T", "output: T")
      .Lower(LowerTridiagonalMatMul);

  add("MatrixInverse", "input: T", "output: T")
      .Attr(kAdjoint)
      .Shape(SameAsInput)
      .Kernel(WEIR_KERNEL(MakeMatrixInverse));
  add("MatrixSolve", "matrix: T, rhs: T", "output: T")
      .Attr(kAdjoint)
      .Shape(InferSolution)
      .Kernel(WEIR_KERNEL(MakeMatrixSolve));
  add("MatrixSolveLs", "matrix: T, rhs: T, l2_regularizer: double", "output: T")
      .Attr("fast: bool = true")
      .Shape(InferSolution)
      .Kernel(WEIR_KERNEL(MakeMatrixSolveLs));
  add("MatrixDeterminant", "input: T", "output: T")
      .Shape(InferOnePerMatrix)
      .Kernel(WEIR_KERNEL(MakeMatrixDeterminant));
  add("LogMatrixDeterminant", "input: T", "sign: T, log_abs_determinant: T")
      .Shape(InferOnePerMatrix)
      .Kernel(WEIR_KERNEL(MakeLogMatrixDeterminant));

  add("Lu", "input: T", "lu: T, p: output_idx_type")
      .Attr("output_idx_type: index = int32")
      .Kernel(WEIR_KERNEL(MakeLu));
  add("Qr", "input: T", "q: T, r: T").Attr(kFull).Kernel(WEIR_KERNEL(MakeQr));
  add("Svd", "input: T", "s: T, u: T, v: T")
      .Attr("compute_uv: bool = true")
      .Attr(kFull)
      .Kernel(WEIR_KERNEL(MakeSvd));
  add("SelfAdjointEigV2", "input: T", "e: T, v: T")
      .Attr("compute_v: bool = true")
      .Kernel(WEIR_KERNEL(MakeSelfAdjointEig));
}

}  // namespace weir::ops
