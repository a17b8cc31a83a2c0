#include "compiler/ops/op_testing.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <ostream>
#include <utility>

#include "compiler/builder/emitter.h"
#include "compiler/builder/symbols.h"
#include "compiler/ops/builtin_ops.h"
#include "compiler/ops/evaluation.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/reference/interpreter.h"
#include "mlir/IR/Verifier.h"
#include "runtime/core/quantized_storage.h"

namespace weir::ops {
namespace {

std::vector<double> Parts(const Tensor& tensor) {
  return (IsComplex(tensor.dtype())
              ? tensor.Reinterpreted(ComponentType(tensor.dtype()), {tensor.size() * 2})
              : tensor)
      .ToDoubles();
}

std::string Describe(const std::vector<Tensor>& tensors) {
  std::vector<std::string> texts;
  for (const Tensor& tensor : tensors) {
    std::string values;
    if (tensor.dtype() == DType::kString) {
      values = StrJoin(tensor.values<std::string>(), ", ");
    } else if (IsPlainData(tensor.dtype())) {
      values = StrJoin(Parts(tensor), ", ");
    }
    texts.push_back(StrCat(tensor, " {", values, "}"));
  }
  return StrJoin(texts, "; ");
}

bool IsClose(const Tensor& actual, const Tensor& expected, double tolerance) {
  if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape() ||
      !IsFloat(ComponentType(actual.dtype()))) {
    return actual.IdenticalTo(expected);
  }
  return std::ranges::equal(Parts(actual), Parts(expected), [&](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           (std::isfinite(b) && std::abs(a - b) <= tolerance * (1 + std::abs(b)));
  });
}

class OutcomeMatcher : public testing::MatcherInterface<const Outcome&> {
 public:
  OutcomeMatcher(std::string description, std::function<bool(const Outcome&)> matches)
      : description_(std::move(description)), matches_(std::move(matches)) {}

  void DescribeTo(std::ostream* out) const override { *out << description_; }
  bool MatchAndExplain(const Outcome& outcome,
                       testing::MatchResultListener* /*listener*/) const override {
    return matches_(outcome);
  }

 private:
  std::string description_;
  std::function<bool(const Outcome&)> matches_;
};

mlir::MLIRContext* SharedContext() {
  static auto* const context = new mlir::MLIRContext(mlir::MLIRContext::Threading::DISABLED);
  return context;
}

// Lowers the node, with every dimension open or none, verifies the result and runs it.
std::vector<Tensor> LowerAndRun(const OpDef& def, const Attributes& attributes,
                                const std::vector<Tensor>& inputs, bool open) {
  const std::vector<InputUse> uses = def.InputUses(attributes);
  Require(uses.size() == inputs.size(), "expected ", uses.size(), " inputs, but got ",
          inputs.size());
  hlo::ExampleSymbols symbols;
  hlo::Emitter emitter(SharedContext(), symbols);
  std::vector<Lowered> lowered(inputs.size());
  std::vector<Tensor> arguments;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (uses[i] == InputUse::kIgnored) {
      continue;
    }
    Shape shape;
    for (const int64_t size : inputs[i].shape()) {
      shape.push_back(open && size > 0 && uses[i] != InputUse::kShapeLike ? symbols.Add(size)
                                                                          : Dim(size));
    }
    lowered[i].array = emitter.AddArgument({inputs[i].dtype(), shape}, inputs[i]);
    arguments.push_back(inputs[i]);
  }

  Arrays results;
  for (const Lowered& result : LowerNode(emitter, def, attributes, lowered)) {
    results.push_back(result.array);
  }
  const mlir::OwningOpRef<mlir::ModuleOp> module = emitter.Finish(results);
  EXPECT_TRUE(mlir::succeeded(mlir::verify(*module))) << def.name() << " lowers to invalid IR";
  for (const int argument : emitter.specialized_arguments()) {
    EXPECT_EQ(uses[argument], InputUse::kShapeLike)
        << def.name() << " reads input " << argument << " while lowering";
  }
  std::vector<Tensor> outputs = reference::Run(emitter.main(), arguments).value();
  RestoreQuantized(outputs, def.signature().OutputDTypes(attributes));
  return outputs;
}

Outcome OutcomeOf(const Result<std::vector<Tensor>>& results) {
  return results.ok() ? Outcome{.results = *results, .error = {}}
                      : Outcome{.results = {}, .error = results.status().message()};
}

// Gives the shape function all that can be known, then ranks alone, then nothing.
void ExpectShapeFunctionAgrees(const OpDef& def, const Attributes& attributes,
                               const std::vector<Tensor>& inputs,
                               const std::vector<Tensor>& results) {
  std::vector<std::vector<TensorFacts>> levels(3);
  for (const Tensor& input : inputs) {
    levels[0].push_back(FactsOf(input));
    levels[1].push_back({.dtype = input.dtype(), .shape = InferredShape::OfRank(input.rank())});
    levels[2].push_back({.dtype = input.dtype(), .shape = {}});
  }
  for (const std::vector<TensorFacts>& facts : levels) {
    ShapeInference inference(def, attributes, facts);
    if (Capture([&] { def.shape_fn()(inference); }).ok()) {
      for (size_t i = 0; i < results.size(); ++i) {
        EXPECT_TRUE(inference.outputs()[i].shape.Admits(results[i].shape()))
            << "the shape function of " << def.name() << " contradicts result " << i << ", "
            << ToString(results[i]);
      }
    }
  }
}

}  // namespace

Tensor Values(DType dtype, const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return Tensor::FromDoubles(ComponentType(dtype), {std::ssize(values)}, values)
      .Reinterpreted(dtype, shape);
}

Tensor Floats(const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return Values(DType::kFloat32, shape, values);
}
Tensor Int32s(const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return Values(DType::kInt32, shape, values);
}
Tensor Int64s(const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return Values(DType::kInt64, shape, values);
}
Tensor Bools(const std::vector<int64_t>& shape, const std::vector<double>& values) {
  return Values(DType::kBool, shape, values);
}
Tensor Strings(const std::vector<int64_t>& shape, const std::vector<std::string>& values) {
  return Tensor::Of(shape, values);
}

void PrintTo(const Outcome& outcome, std::ostream* out) {
  *out << (outcome.error.empty() ? Describe(outcome.results) : "the error: " + outcome.error);
}

Outcome RunOp(std::string_view op, const std::vector<Tensor>& inputs, Attributes attributes) {
  const OpDef* def = BuiltinOps().Find(op);
  Require(def != nullptr, "there is no op ", op);
  std::vector<DType> dtypes;
  dtypes.reserve(inputs.size());
  for (const Tensor& input : inputs) {
    dtypes.push_back(input.dtype());
  }
  def->signature().DeriveFromInputs(dtypes, attributes);
  def->signature().AddDefaults(attributes);

  const auto lower_and_run = [&](bool open) {
    return OutcomeOf(Capture([&] { return LowerAndRun(*def, attributes, inputs, open); }));
  };
  const bool lowers = LowersAlone(*def, attributes);
  Outcome outcome = lowers ? lower_and_run(false)
                           : OutcomeOf(EvaluateNode(SharedContext(), *def, attributes, inputs));
  if (lowers) {
    const auto same = outcome.error.empty() ? GivesAll(outcome.results) : FailsWith("");
    EXPECT_THAT(lower_and_run(true), same) << op << " behaves otherwise with symbolic dimensions";
  }
  if (outcome.error.empty() && def->shape_fn()) {
    ExpectShapeFunctionAgrees(*def, attributes, inputs, outcome.results);
  }
  return outcome;
}

testing::Matcher<const Outcome&> Gives(const Tensor& expected, double tolerance) {
  return GivesAll({expected}, tolerance);
}

testing::Matcher<const Outcome&> GivesAll(const std::vector<Tensor>& expected, double tolerance) {
  return testing::MakeMatcher(
      new OutcomeMatcher("gives " + Describe(expected), [=](const Outcome& outcome) {
        return outcome.error.empty() &&
               std::ranges::equal(outcome.results, expected, [&](const Tensor& a, const Tensor& b) {
                 return IsClose(a, b, tolerance);
               });
      }));
}

testing::Matcher<const Outcome&> FailsWith(std::string_view text) {
  return testing::MakeMatcher(new OutcomeMatcher(
      StrCat("fails with '", text, "'"), [part = std::string(text)](const Outcome& outcome) {
        return !outcome.error.empty() && outcome.error.find(part) != std::string::npos;
      }));
}

}  // namespace weir::ops
