#include "compiler/ops/fact_inference.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/builder/symbols.h"
#include "compiler/ops/evaluation.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

using Facts = std::vector<TensorFacts>;

// A lowering with more ways through it than this needs a shape function.
constexpr int kMaxPaths = 64;

// Symbols with no example. Questions get the answers of `path`, and "yes" once those run out.
class PathSymbols final : public hlo::Symbols {
 public:
  explicit PathSymbols(std::vector<bool>& path) : Symbols(0), path_(path) {}

  Dim NewSize() { return {Extent::Symbol(count_++), this}; }
  Dim NewInteger() {
    const Dim positive_part = NewSize();
    return positive_part - NewSize();
  }

  int64_t Specialize(const Extent& /*extent*/) override {
    Unsupported("the lowering needs a number that only a call can give");
  }
  std::string Describe(const Extent& /*extent*/) const override { return "?"; }

  // Each value, where the answers given leave it only one.
  std::vector<std::optional<int64_t>> Known(const Shape& values) const {
    const Extents solution = SolveEqualities(count_);
    std::vector<std::optional<int64_t>> known;
    for (const Dim& value : values) {
      known.push_back(
          Dim(hlo::Substitute(value.extent(), [&](int symbol) { return solution[symbol]; }),
              nullptr)
              .constant());
    }
    return known;
  }

 private:
  bool Choose(const hlo::Guard& /*guard*/) override {
    if (asked_ == path_.size()) {
      path_.push_back(true);
    }
    return path_[asked_++];
  }

  std::vector<bool>& path_;
  size_t asked_ = 0;
  int count_ = 0;
};

// Turns the last "yes" into a "no". False once all paths have been taken.
bool Advance(std::vector<bool>& path) {
  while (!path.empty() && !path.back()) {
    path.pop_back();
  }
  if (!path.empty()) {
    path.back() = false;
  }
  return !path.empty();
}

Array MakeInput(hlo::Emitter& emitter, PathSymbols& symbols, const TensorFacts& facts,
                InputUse use) {
  Shape shape;
  for (const int64_t size : facts.shape.dims()) {
    shape.push_back(size == kUnknown ? symbols.NewSize() : Dim(size));
  }
  const bool spell_out =
      facts.may_have_contents() && (facts.contents || use == InputUse::kShapeLike);
  if (!spell_out) {
    return emitter.AddArgument({facts.dtype, shape});
  }
  Shape elements;
  for (int64_t i = 0; i < facts.shape.elements(); ++i) {
    const std::optional<int64_t> element = facts.contents ? (*facts.contents)[i] : std::nullopt;
    elements.push_back(element ? Dim(*element) : symbols.NewInteger());
  }
  return Reshape(emitter.Dims(facts.dtype, elements), shape);
}

TensorFacts FactsOnPath(Array array, DType declared, const PathSymbols& symbols) {
  Ints dims;
  for (const std::optional<int64_t>& size : symbols.Known(array.shape())) {
    dims.push_back(size.value_or(kUnknown));
  }
  TensorFacts facts{.dtype = declared, .shape = dims};
  if (facts.may_have_contents()) {
    if (const std::optional<Shape> elements = hlo::TryEvaluateDims(array)) {
      facts.contents = symbols.Known(*elements);
    }
  }
  return facts;
}

Facts FollowPath(mlir::MLIRContext* context, const OpDef& def, const Attributes& attributes,
                 const Facts& inputs, std::vector<bool>& path) {
  PathSymbols symbols(path);
  hlo::Emitter emitter(context, symbols);
  const std::vector<InputUse> uses = def.InputUses(attributes);
  std::vector<Lowered> lowered(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (uses[i] != InputUse::kIgnored) {
      lowered[i].array = MakeInput(emitter, symbols, inputs[i], uses[i]);
    }
  }
  const std::vector<DType> declared = def.signature().OutputDTypes(attributes);
  Facts outputs;
  for (const Lowered& result : LowerNode(emitter, def, attributes, lowered)) {
    outputs.push_back(FactsOnPath(result.array, declared[outputs.size()], symbols));
  }
  return outputs;
}

std::optional<Facts> DeriveFromLowering(mlir::MLIRContext* context, const OpDef& def,
                                        const Attributes& attributes, const Facts& inputs) {
  std::optional<Facts> agreed;
  std::vector<bool> path;
  for (int taken = 0; taken < kMaxPaths; ++taken) {
    const Result<Facts> outputs =
        Capture([&] { return FollowPath(context, def, attributes, inputs, path); });
    if (outputs.ok()) {
      agreed = agreed ? Unite(*agreed, *outputs) : *outputs;
    } else if (outputs.status().code() != StatusCode::kInvalidArgument) {
      return std::nullopt;  // The node may succeed this way, but with results that cannot be told.
    }
    if (!Advance(path)) {
      return agreed;
    }
  }
  return std::nullopt;
}

bool CanFollow(const OpDef& def, const Attributes& attributes, const Facts& inputs) {
  const auto is_ranked = [](const TensorFacts& facts) { return facts.shape.is_ranked(); };
  return std::ranges::all_of(inputs, is_ranked) && LowersAlone(def, attributes);
}

bool IsShapeArithmetic(const Facts& inputs, const Facts& outputs) {
  const auto lacks_contents = [](const TensorFacts& facts) {
    return facts.may_have_contents() && !facts.contents;
  };
  return !inputs.empty() && std::ranges::any_of(outputs, lacks_contents) &&
         std::ranges::all_of(inputs,
                             [](const TensorFacts& facts) { return facts.contents.has_value(); });
}

// A shape function may pass on contents that the shapes of a faulty graph do not bear out.
void DropStrayContents(Facts& outputs) {
  for (TensorFacts& output : outputs) {
    if (output.contents &&
        (!output.may_have_contents() || std::ssize(*output.contents) != output.shape.elements())) {
      output.contents.reset();
    }
  }
}

}  // namespace

Facts InferFacts(mlir::MLIRContext* context, const OpDef& def, const Attributes& attributes,
                 const Facts& inputs) {
  ShapeInference inference(def, attributes, inputs);
  Facts outputs = inference.outputs();
  if (def.shape_fn() && Capture([&] { def.shape_fn()(inference); }).ok()) {
    outputs = inference.outputs();
    DropStrayContents(outputs);
  }

  const bool worthwhile = def.shape_fn() ? IsShapeArithmetic(inputs, outputs) : !outputs.empty();
  if (!worthwhile || !CanFollow(def, attributes, inputs)) {
    return outputs;
  }
  return DeriveFromLowering(context, def, attributes, inputs).value_or(outputs);
}

void RequireFittingShapes(mlir::MLIRContext* context, const OpDef& def,
                          const Attributes& attributes, Facts inputs) {
  if (def.is_stateful() || !CanFollow(def, attributes, inputs)) {
    return;
  }
  const std::vector<InputUse> uses = def.InputUses(attributes);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto& contents = inputs[i].contents;
    if (uses[i] != InputUse::kShapeLike) {
      inputs[i].contents.reset();
    } else if (!contents || std::ranges::count(*contents, std::optional<int64_t>()) > 0) {
      return;
    }
  }

  std::vector<bool> path;
  for (int taken = 0; taken < kMaxPaths; ++taken) {
    const Status status = Capture([&] { FollowPath(context, def, attributes, inputs, path); });
    if (status.code() != StatusCode::kInvalidArgument) {
      return;
    }
    if (!Advance(path)) {
      Throw(status);
    }
  }
}

}  // namespace weir::ops
