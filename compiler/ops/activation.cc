// The activation functions of neural networks, and their gradients.

#include "compiler/algorithms/precision.h"
#include "compiler/ops/elementwise.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

constexpr Arguments kActivation = {.in = "features: T", .out = "activations: T"};
constexpr Arguments kGradientFromFeatures = {.in = "gradients: T, features: T",
                                             .out = "backprops: T"};
constexpr Arguments kGradientFromOutputs = {.in = "gradients: T, outputs: T",
                                            .out = "backprops: T"};

// The constants that make SELU keep a mean of 0 and a variance of 1.
constexpr double kSeluScale = 1.0507009873554805;
constexpr double kSeluAlpha = 1.6732632423543772;

Array Elu(Array x) { return Select(x < 0, Expm1(x), x); }
Array Selu(Array x) { return Select(x < 0, Expm1(x) * (kSeluScale * kSeluAlpha), x * kSeluScale); }
Array Softplus(Array x) { return Maximum(x, 0) + Log1p(Exp(-Abs(x))); }
Array Softsign(Array x) { return x / (Abs(x) + 1); }

// A product and not a selection, so that NaN and infinite gradients come out as NaN.
Array Masked(Array gradient, Array passes) { return gradient * Convert(passes, gradient.dtype()); }

Array ReluGrad(Array gradient, Array x) { return Masked(gradient, x > 0); }
Array Relu6Grad(Array gradient, Array x) { return Masked(gradient, (x > 0) & (x < 6)); }
Array EluGrad(Array gradient, Array y) { return Select(y < 0, gradient * (y + 1), gradient); }
Array SoftplusGrad(Array gradient, Array x) { return gradient * Logistic(x); }

Array SeluGrad(Array gradient, Array y) {
  return gradient * Select(y < 0, y + kSeluScale * kSeluAlpha, kSeluScale);
}

Array SoftsignGrad(Array gradient, Array x) {
  const Array denominator = Abs(x) + 1;
  return gradient / (denominator * denominator);
}

// `value` where the features are positive, and its multiple by the node's slope elsewhere.
Array Leak(const Lowering& op, Array value, Array features) {
  RequireSameShape(value, features);
  return Select(features > 0, value, value * op.Attr<float>("alpha"));
}

void AddActivation(OpTable& table, std::string_view name, Array (*function)(Array)) {
  const auto widened = [function](Array x) { return InSinglePrecision(function, x); };
  AddUnary(table, name, "floating", widened, kActivation);
}

void AddGradient(OpTable& table, std::string_view name, std::string_view dtypes,
                 Array (*function)(Array, Array), Arguments arguments) {
  const auto checked = [function](Array gradient, Array x) {
    RequireSameShape(gradient, x);
    return InSinglePrecision(function, gradient, x);
  };
  AddBinary(table, name, dtypes, checked, arguments);
}

}  // namespace

void RegisterActivationOps(OpTable& table) {
  AddUnary(table, "Relu", "{real, qint8}", [](Array x) { return Maximum(x, 0); }, kActivation);
  AddUnary(table, "Relu6", "real", [](Array x) { return Clamp(0, x, 6); }, kActivation);
  AddActivation(table, "Elu", Elu);
  AddActivation(table, "Selu", Selu);
  AddActivation(table, "Softplus", Softplus);
  AddActivation(table, "Softsign", Softsign);

  AddGradient(table, "ReluGrad", "real", ReluGrad, kGradientFromFeatures);
  AddGradient(table, "Relu6Grad", "real", Relu6Grad, kGradientFromFeatures);
  AddGradient(table, "EluGrad", "floating", EluGrad, kGradientFromOutputs);
  AddGradient(table, "SeluGrad", "floating", SeluGrad, kGradientFromOutputs);
  AddGradient(table, "SoftplusGrad", "floating", SoftplusGrad, kGradientFromFeatures);
  AddGradient(table, "SoftsignGrad", "floating", SoftsignGrad, kGradientFromFeatures);

  constexpr std::string_view kLeakyAttrs = "alpha: float = 0.2, T: floating = float";
  table.Add("LeakyRelu")
      .In(kActivation.in)
      .Out(kActivation.out)
      .Attr(kLeakyAttrs)
      .Shape(SameAsInput)
      .Lower([](Lowering& op) { return Leak(op, op.Input(0), op.Input(0)); });
  table.Add("LeakyReluGrad")
      .In(kGradientFromFeatures.in)
      .Out(kGradientFromFeatures.out)
      .Attr(kLeakyAttrs)
      .Shape(SameAsInput)
      .Lower([](Lowering& op) { return Leak(op, op.Input(0), op.Input(1)); });
}

}  // namespace weir::ops
