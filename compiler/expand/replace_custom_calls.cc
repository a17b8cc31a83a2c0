// Replaces the custom calls that JAX emits by StableHLO and CHLO ops.
//
//   %1 = stablehlo.custom_call @mhlo.erf(%0)    =>    %1 = chlo.erf %0

#include <vector>

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/expand/decompositions.h"
#include "compiler/expand/factorizations.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using stablehlo::OpKind;

// An entry of the dictionary in which a call carries its parameters.
template <typename Attribute>
Attribute Parameter(Original& op, llvm::StringRef name) {
  for (const char* holder : {"mhlo.attributes", "mhlo.backend_config", "backend_config"}) {
    if (auto parameters = op.Get<mlir::DictionaryAttr>(holder)) {
      if (auto value = parameters.getAs<Attribute>(name)) {
        return value;
      }
    }
  }
  Fail("the parameter '", name.str(), "' is missing");
}

int64_t IntegerParameter(Original& op, llvm::StringRef name) {
  return static_cast<int64_t>(
      Parameter<mlir::IntegerAttr>(op, name).getValue().getLimitedValue(INT64_MAX));
}

template <OpKind kKind>
Arrays Unary(Original& op) {
  Require(IsFloat(ComponentType(op.input().dtype())), "the operand must hold floats");
  return {op.emitter.Emit(kKind, {op.input()}, TypeOf(op.input()))};
}

Arrays TopK(Original& op) {
  const Array x = op.input();
  const int64_t k = IntegerParameter(op, "k");
  Require(!IsComplex(x.dtype()) && k <= x.dim(-1), "cannot take the top ", k, " of ", x.ToString());
  const hlo::Shape shape = x.shape().With(-1, k);
  return op.emitter.EmitMany(OpKind::kChloTopK, {x}, {{x.dtype(), shape}, {DType::kInt32, shape}},
                             op.emitter.IntAttribute("k", k));
}

// The exact answer is a valid approximation. The operands are values, indices and two initial ones.
Arrays ApproximateTopK(Original& op) {
  const int64_t axis = IntegerParameter(op, "reduction_dim");
  mlir::func::FuncOp comparator = CalledComputation(op);
  Require(comparator.getNumArguments() == 4 && comparator.getNumResults() == 1,
          "expected a function that compares two values and their indices");
  Arrays best = hlo::Sort({op.input(0), op.input(1)}, axis, [&](const Arrays& a, const Arrays& b) {
    const Arrays arguments = {a[0], b[0], a[1], b[1]};
    for (const auto [array, type] : llvm::zip_equal(arguments, comparator.getArgumentTypes())) {
      Require(array.record().value.getType() == type, "the comparator takes other types");
    }
    return ApplyElementwise(comparator.getBody(), arguments).front();
  });
  for (Array& array : best) {
    array = hlo::SliceInDim(array, axis, 0, op.shape()[axis]);
  }
  return best;
}

Arrays ShapeAssertion(Original& op) {
  auto message = op.Get<mlir::StringAttr>("error_message");
  hlo::Check(op.input(), message ? message.str() : "the arguments' shapes do not go together");
  return {};
}

// LAPACK's routines take their options as letters.
bool HasOption(Original& op, llvm::StringRef name, char letter) {
  return IntegerParameter(op, name) == letter;
}

// The second result is not zero for a matrix that is not positive definite.
Arrays LapackCholesky(Original& op) {
  const Array factor = hlo::Cholesky(op.input(), HasOption(op, "uplo", 'L'));
  const Array failed = hlo::ReduceAny(factor != factor, {factor.rank() - 2, factor.rank() - 1});
  return {factor, hlo::Convert(failed, DType::kInt32)};
}

Arrays LapackTriangularSolve(Original& op) {
  using Transposition = hlo::TriangularSolveOptions::Transposition;
  hlo::TriangularSolveOptions options = {.left_side = HasOption(op, "side", 'L'),
                                         .lower = HasOption(op, "uplo", 'L'),
                                         .unit_diagonal = HasOption(op, "diag", 'U')};
  if (!HasOption(op, "trans_x", 'N')) {
    options.transposition =
        HasOption(op, "trans_x", 'C') ? Transposition::kAdjoint : Transposition::kTranspose;
  }
  const Array b = op.operands.size() > 2 ? op.input(1) * op.input(2) : op.input(1);
  return {hlo::TriangularSolve(op.input(0), b, options)};
}

// Pivots count from 1, and the last result is the first step, if any, that found only zeros.
Arrays LapackLu(Original& op) {
  const LuFactors lu = FactorLu(op.input());
  return {lu.factors, lu.pivots + 1, lu.first_singular_step + 1};
}

Arrays LapackQr(Original& op) {
  const Reflections qr = FactorQr(op.input());
  return {qr.vectors, qr.scales};
}

Arrays LapackOrthogonal(Original& op) { return {MultiplyOut({op.input(0), op.input(1)})}; }

Array Succeeded(Original& op) { return op.emitter.Zeros(DType::kInt32, op.results.back().shape); }

Arrays LapackEigenvalues(Original& op) {
  const Eigenvalues eigen =
      FactorHermitian(HasOption(op, "uplo", 'L') ? op.input() : Adjoint(op.input()));
  return {eigen.vectors, eigen.values, Succeeded(op)};
}

// The first result is LAPACK's work space. In mode N nobody reads the vectors.
Arrays LapackSingularValues(Original& op) {
  if (HasOption(op, "mode", 'O')) {
    Unsupported("mode O is not supported");
  }
  const SingularValues svd = FactorSvd(op.input(), HasOption(op, "mode", 'A'));
  const auto wanted = [&](Array vectors, size_t result) {
    return HasOption(op, "mode", 'N') ? op.emitter.Zeros(op.dtype(), op.shape(result)) : vectors;
  };
  return {op.input(), svd.values, wanted(svd.left, 2), wanted(Adjoint(svd.right), 3),
          Succeeded(op)};
}

struct ForeignCall {
  llvm::StringLiteral target;  // "?" stands for LAPACK's letter of the dtype.
  size_t min_operands;
  size_t results;
  Decomposition recipe;
};

constexpr ForeignCall kForeignCalls[] = {
    {"mhlo.acos", 1, 1, Unary<OpKind::kChloAcos>},
    {"mhlo.acosh", 1, 1, Unary<OpKind::kChloAcosh>},
    {"mhlo.asin", 1, 1, Unary<OpKind::kChloAsin>},
    {"mhlo.asinh", 1, 1, Unary<OpKind::kChloAsinh>},
    {"mhlo.atanh", 1, 1, Unary<OpKind::kChloAtanh>},
    {"mhlo.cosh", 1, 1, Unary<OpKind::kChloCosh>},
    {"mhlo.erf", 1, 1, Unary<OpKind::kChloErf>},
    {"mhlo.sinh", 1, 1, Unary<OpKind::kChloSinh>},
    {"mhlo.tan", 1, 1, Unary<OpKind::kTan>},
    {"mhlo.topk", 1, 2, TopK},
    {"ApproxTopK", 2, 2, ApproximateTopK},
    {"shape_assertion", 1, 0, ShapeAssertion},
    {"lapack_?potrf_ffi", 1, 2, LapackCholesky},
    {"lapack_?getrf_ffi", 1, 3, LapackLu},
    {"lapack_?geqrf_ffi", 1, 2, LapackQr},
    {"lapack_?orgqr_ffi", 2, 1, LapackOrthogonal},
    {"lapack_?ungqr_ffi", 2, 1, LapackOrthogonal},
    {"lapack_?syevd_ffi", 1, 3, LapackEigenvalues},
    {"lapack_?heevd_ffi", 1, 3, LapackEigenvalues},
    {"lapack_?gesdd_ffi", 1, 5, LapackSingularValues},
    {"lapack_?trsm_ffi", 2, 1, LapackTriangularSolve},
};

const ForeignCall* FindForeignCall(mlir::Operation* op) {
  auto call = llvm::dyn_cast<stablehlo::CustomCallOp>(op);
  if (!call) {
    return nullptr;
  }
  const auto matches = [](char pattern, char letter) {
    return pattern == '?' || pattern == letter;
  };
  const auto* found = llvm::find_if(kForeignCalls, [&](const ForeignCall& known) {
    return std::ranges::equal(known.target, call.call_target_name(), matches);
  });
  return found == std::end(kForeignCalls) ? nullptr : found;
}

}  // namespace

bool IsForeignCall(mlir::Operation* op) { return FindForeignCall(op) != nullptr; }

void ReplaceCustomCalls(mlir::func::FuncOp function) {
  std::vector<mlir::Operation*> calls;
  function.walk([&](mlir::Operation* op) {
    if (IsForeignCall(op)) {
      calls.push_back(op);
    }
  });
  if (!calls.empty()) {
    function.getContext()->loadDialect<stablehlo::ChloDialect>();
  }
  Rewriter rewriter(function);
  for (mlir::Operation* op : calls) {
    const ForeignCall& call = *FindForeignCall(op);
    rewriter.Replace(op, [&](Original& original) {
      Require(
          original.operands.size() >= call.min_operands && original.results.size() == call.results,
          "expected ", call.min_operands, " operands and ", call.results, " results");
      return call.recipe(original);
    });
  }
}

}  // namespace weir::expand
