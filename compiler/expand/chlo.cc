// The ops of the chlo dialect, most of which are functions of //compiler/algorithms.

#include <numbers>

#include "compiler/algorithms/bessel.h"
#include "compiler/algorithms/error_function.h"
#include "compiler/algorithms/float_bits.h"
#include "compiler/algorithms/gamma_function.h"
#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/trigonometry.h"
#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using stablehlo::OpKind;

Array ConstantLike(Original& op) {
  const mlir::Attribute value = op->getAttr("value");
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(value)) {
    return op.emitter.Full(op.dtype(), op.shape(), real.getValueAsDouble());
  }
  auto integer = llvm::dyn_cast<mlir::IntegerAttr>(value);
  Require(integer != nullptr, "the value must be a real number");
  const Array scalar = op.emitter.Scalar(DType::kInt64, integer.getValue().getSExtValue());
  return hlo::BroadcastTo(hlo::Convert(scalar, op.dtype()), op.shape());
}

// Floats are ranked in their total order.
Arrays TopK(Array x, int64_t k) {
  const int64_t axis = x.rank() - 1;
  const Arrays sorted = hlo::Sort({x, x.builder().Iota(DType::kInt32, x.shape(), axis)}, axis,
                                  [](const Arrays& a, const Arrays& b) {
                                    return hlo::CompareTotalOrder(hlo::Comparison::kGt, a[0], b[0]);
                                  });
  return {hlo::SliceInDim(sorted[0], axis, 0, k), hlo::SliceInDim(sorted[1], axis, 0, k)};
}

// CHLO defines the real cosh and sinh through exp(x + log(1/2)), rounding and all.
Array HalfExponential(Array x) { return hlo::Exp(x - std::numbers::ln2); }
Array Cosh(Array x) { return HalfExponential(x) + HalfExponential(-x); }
Array Sinh(Array x) {
  return hlo::Select(hlo::Abs(x) < 1, hlo::Sinh(x), HalfExponential(x) - HalfExponential(-x));
}

Array Elementwise(OpKind kind, Array x, Array y) {
  switch (kind) {
    case OpKind::kChloAcos:
      return hlo::Acos(x);
    case OpKind::kChloAcosh:
      return hlo::Acosh(x);
    case OpKind::kChloAsin:
      return hlo::Asin(x);
    case OpKind::kChloAsinh:
      return hlo::Asinh(x);
    case OpKind::kChloAtan:
      return hlo::Atan(x);
    case OpKind::kChloAtanh:
      return hlo::Atanh(x);
    case OpKind::kChloBesselI1e:
      return hlo::BesselI1e(x);
    case OpKind::kChloConj:
      return hlo::Conj(x);
    case OpKind::kChloCosh:
      return IsComplex(x.dtype()) ? hlo::Cosh(x) : hlo::InSinglePrecision(Cosh, x);
    case OpKind::kChloDigamma:
      return hlo::Digamma(x);
    case OpKind::kChloErf:
      return hlo::Erf(x);
    case OpKind::kChloErfInv:
      return hlo::InDoublePrecision(hlo::ErfInv, x);
    case OpKind::kChloErfc:
      return hlo::Erfc(x);
    case OpKind::kChloIsInf:
      return hlo::IsInf(x);
    case OpKind::kChloLgamma:
      return hlo::Lgamma(x);
    case OpKind::kChloSinh:
      return IsComplex(x.dtype()) ? hlo::Sinh(x) : hlo::InSinglePrecision(Sinh, x);
    case OpKind::kChloTan:
      return hlo::Tan(x);
    case OpKind::kChloNextAfter:
      return hlo::NextAfter(x, y);
    case OpKind::kChloPolygamma:
      return hlo::Polygamma(x, y);
    case OpKind::kChloZeta:
      return hlo::Zeta(x, y);
    case OpKind::kChloIsNegInf:
      return x == -hlo::kInfinity;
    case OpKind::kChloIsPosInf:
      return x == hlo::kInfinity;
    case OpKind::kChloSquare:
      return x * x;
    default:
      Unsupported("it has no decomposition");
  }
}

}  // namespace

Arrays decompose::Chlo(Original& op) {
  switch (op.kind()) {
    case OpKind::kChloConstant:
      return {op.emitter.ConstantFrom(op.Get<mlir::ElementsAttr>("value"), op.results[0])};
    case OpKind::kChloConstantLike:
      return {ConstantLike(op)};
    case OpKind::kChloTopK:
      return TopK(op.input(), op.Integer("k"));
    default:
      return {Elementwise(op.kind(), op.operands.front(), op.operands.back())};
  }
}

}  // namespace weir::expand
