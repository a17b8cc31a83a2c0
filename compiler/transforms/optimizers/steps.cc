#include "compiler/transforms/optimizers/steps.h"

#include <array>
#include <string_view>
#include <utility>

#include "compiler/transforms/optimizers/term.h"
#include "runtime/core/attributes.h"

namespace weir::optimizers {
namespace {

// Moves `average` towards `sample`, keeping the share `decay` of it.
void Decay(Term& average, Term sample, Term decay) {
  average = average + (sample - average) * (1 - decay);
}

// Moves `x` towards zero by `amount`, and no further.
Term Shrink(Term x, Term amount) { return Sign(x) * Max(Abs(x) - amount, x.Constant(0)); }

void Descend(Operands& x, Term change) { x.at("var") = x.at("var") - change; }

void GradientDescent(Operands& x, const Attributes& /*attributes*/) {
  Descend(x, x.at("alpha") * x.at("delta"));
}

void DescendProximally(Operands& x, Term rate, Term gradient) {
  Descend(x, rate * gradient);
  x.at("var") = Shrink(x.at("var"), rate * x.at("l1")) / (1 + rate * x.at("l2"));
}

void ProximalGradientDescent(Operands& x, const Attributes& /*attributes*/) {
  DescendProximally(x, x.at("alpha"), x.at("delta"));
}

// From here to Adam, the ops are those of TensorFlow's own decomposition.
void Momentum(Operands& x, const Attributes& attributes) {
  Term& velocity = x.at("accum");
  const Term rate = x.at("lr");
  velocity = velocity * x.at("momentum") + x.at("grad");
  Descend(x, attributes.Get<bool>("use_nesterov")
                 ? x.at("grad") * rate + velocity * (x.at("momentum") * rate)
                 : velocity * rate);
}

void KerasMomentum(Operands& x, const Attributes& attributes) {
  Term& velocity = x.at("accum");
  const Term push = x.at("grad") * x.at("lr");
  const auto advance = [&] { return velocity * x.at("momentum") - push; };
  velocity = advance();
  x.at("var") = x.at("var") + (attributes.Get<bool>("use_nesterov") ? advance() : velocity);
}

void Adagrad(Operands& x, const Attributes& attributes) {
  Term& squares = x.at("accum");
  const Term gradient = x.at("grad");
  if (attributes.Get<bool>("update_slots")) squares = squares + gradient * gradient;
  const Term scale = x.contains("epsilon") ? Sqrt(squares) + x.at("epsilon") : Sqrt(squares);
  Descend(x, x.at("lr") * gradient / scale);
}

void RmsProp(Operands& x, const Attributes& /*attributes*/) {
  const Term gradient = x.at("grad");
  const Term decay = x.at("rho");
  x.at("ms") = x.at("ms") * decay + Square(gradient) * (1 - decay);
  Term variance = x.at("ms");
  if (x.contains("mg")) {
    Decay(x.at("mg"), gradient, decay);
    variance = variance - Square(x.at("mg"));
  }
  x.at("mom") =
      x.at("momentum") * x.at("mom") + x.at("lr") * gradient / Sqrt(variance + x.at("epsilon"));
  Descend(x, x.at("mom"));
}

void Adam(Operands& x, const Attributes& attributes) {
  const Term gradient = x.at("grad");
  const Term one = gradient.Constant(1);
  const Term beta1 = x.at("beta1");
  const Term beta2 = x.at("beta2");
  x.at("m") = beta1 * x.at("m") + (one - beta1) * gradient;
  x.at("v") = beta2 * x.at("v") + (one - beta2) * Square(gradient);
  Term mean = x.at("m");
  if (attributes.Has("use_nesterov") && attributes.Get<bool>("use_nesterov")) {
    mean = mean * beta1 + (one - beta1) * gradient;
  }
  if (x.contains("vhat")) x.at("vhat") = Max(x.at("vhat"), x.at("v"));

  const Term rate = x.at("lr") * (Sqrt(one - x.at("beta2_power")) / (one - x.at("beta1_power")));
  Descend(x, rate * mean / (Sqrt(x.at(x.contains("vhat") ? "vhat" : "v")) + x.at("epsilon")));
}

void ProximalAdagrad(Operands& x, const Attributes& /*attributes*/) {
  Term& squares = x.at("accum");
  squares = squares + Square(x.at("grad"));
  DescendProximally(x, x.at("lr") / Sqrt(squares), x.at("grad"));
}

void Adadelta(Operands& x, const Attributes& /*attributes*/) {
  const Term epsilon = x.at("epsilon");
  Decay(x.at("accum"), Square(x.at("grad")), x.at("rho"));
  const Term update =
      Sqrt(x.at("accum_update") + epsilon) / Sqrt(x.at("accum") + epsilon) * x.at("grad");
  Descend(x, update * x.at("lr"));
  Decay(x.at("accum_update"), Square(update), x.at("rho"));
}

void AdaMax(Operands& x, const Attributes& /*attributes*/) {
  Decay(x.at("m"), x.at("grad"), x.at("beta1"));
  x.at("v") = Max(x.at("beta2") * x.at("v"), Abs(x.at("grad")));
  Descend(x, x.at("lr") / (1 - x.at("beta1_power")) * (x.at("m") / (x.at("v") + x.at("epsilon"))));
}

// AddSign and PowerSign step further where the gradient agrees with its average.
void SignAgreement(Operands& x, const Attributes& /*attributes*/) {
  Decay(x.at("m"), x.at("grad"), x.at("beta"));
  const Term agreement = x.at("sign_decay") * Sign(x.at("grad")) * Sign(x.at("m"));
  const Term scale =
      x.contains("alpha") ? x.at("alpha") + agreement : Exp(x.at("logbase") * agreement);
  Descend(x, x.at("lr") * scale * x.at("grad"));
}

void Ftrl(Operands& x, const Attributes& attributes) {
  const Term weights = x.at("var");
  const Term exponent = -x.at("lr_power");
  const Term old_scale = Pow(x.at("accum"), exponent);
  x.at("accum") = x.at("accum") + Square(x.at("grad"));
  const Term scale = Pow(x.at("accum"), exponent);
  Term gradient = x.at("grad");
  if (x.contains("l2_shrinkage"))
    gradient = gradient + (x.at("l2_shrinkage") + x.at("l2_shrinkage")) * weights;

  // The linear term is kept either as it is, or multiplied by the learning rate.
  const bool multiplies = attributes.Get<bool>("multiply_linear_by_lr");
  const auto scaled = [&](Term term) { return multiplies ? term * x.at("lr") : term; };
  const auto unscaled = [&](Term term) { return multiplies ? term : term / x.at("lr"); };
  Term& linear = x.at("linear");
  linear = linear + (scaled(gradient) - unscaled(scale - old_scale) * weights);
  const Term pull = Shrink(-linear, scaled(x.at("l1")));
  x.at("var") = pull.Apply("Xdivy", unscaled(scale) + scaled(x.at("l2") + x.at("l2")));
}

}  // namespace

Step FindStep(std::string_view op_type) {
  constexpr std::string_view kPrefix = "ResourceApply";
  constexpr std::array<std::pair<std::string_view, Step>, 17> kSteps = {{
      {"GradientDescent", GradientDescent},
      {"ProximalGradientDescent", ProximalGradientDescent},
      {"Momentum", Momentum},
      {"KerasMomentum", KerasMomentum},
      {"Adagrad", Adagrad},
      {"AdagradV2", Adagrad},
      {"ProximalAdagrad", ProximalAdagrad},
      {"Adadelta", Adadelta},
      {"RMSProp", RmsProp},
      {"CenteredRMSProp", RmsProp},
      {"Adam", Adam},
      {"AdamWithAmsgrad", Adam},
      {"AdaMax", AdaMax},
      {"AddSign", SignAgreement},
      {"PowerSign", SignAgreement},
      {"Ftrl", Ftrl},
      {"FtrlV2", Ftrl},
  }};
  if (!op_type.starts_with(kPrefix)) return nullptr;
  for (const auto& [name, step] : kSteps) {
    if (op_type.substr(kPrefix.size()) == name) return step;
  }
  return nullptr;
}

}  // namespace weir::optimizers
