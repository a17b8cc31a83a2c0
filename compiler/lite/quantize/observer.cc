#include "compiler/lite/quantize/observer.h"

#include <algorithm>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tfl/ops.h"
#include "compiler/formats/suggestion.h"
#include "compiler/formats/tflite/writer.h"
#include "compiler/lite/quantize/conversions.h"
#include "compiler/lite/quantize/op_forms.h"
#include "mlir/IR/IRMapping.h"

namespace weir::lite {
namespace {

using enum tfl::Kind;
using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;

// Errors settle after a few samples.
constexpr int64_t kMaxMeasuringRuns = 16;

const Tensor& FindSamples(const QuantizationOptions& options, FuncOp function,
                          const std::string& input) {
  const auto signature = function->getAttrOfType<mlir::StringAttr>(tfl::kSignatureAttribute);
  llvm::StringRef bare = input;
  bare.consume_back(":0");
  std::vector<std::string> names;
  for (const auto& [name, array] : options.samples) names.push_back(name);
  for (const std::string& name :
       {StrCat(signature.str(), "/", input), input, bare.str(), input + ":0"}) {
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return options.samples[found - names.begin()].second;
  }
  Fail("there are no samples of input '", input, "', only of ", ListNames(names));
}

// An op overwrites such a tensor, so it has no one value.
bool IsState(mlir::OpOperand& use) {
  const tfl::Builtin* builtin = tfl::BuiltinOf(use.getOwner());
  return builtin != nullptr && builtin->RoleOf(use.getOperandNumber()) == tfl::Role::kState;
}

bool IsWeight(Value value) {
  for (const tfl::Kind kind : {kDequantize, kQuantize}) {
    if (Operation* conversion = tfl::DefinedBy(value, kind)) value = conversion->getOperand(0);
  }
  return tfl::IsConstant(value.getDefiningOp());
}

// What a FakeQuant makes of `value`, if one follows it.
Value AsTrained(Value value) {
  Value rounded = value;
  for (const tfl::Kind kind : {kQuantize, kDequantize}) {
    if (!rounded.hasOneUse() || tfl::KindOf(*rounded.user_begin()) != kind) return value;
    rounded = rounded.user_begin()->getResult(0);
  }
  return rounded;
}

bool HasChanged(Operation* op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    return Scheme::Of(operand.getType()) ||
           (IsWeight(operand) && !tfl::IsConstant(operand.getDefiningOp()));
  });
}

// A copy of a function's module, in which that function is the only signature.
class Probe {
 public:
  explicit Probe(FuncOp original)
      : module_(llvm::cast<mlir::ModuleOp>(original->getParentOp()->clone(copies_))),
        function_(llvm::cast<FuncOp>(copies_.lookup(original.getOperation()))) {
    for (FuncOp other : llvm::make_early_inc_range(module_->getOps<FuncOp>())) {
      if (other != function_ && other->hasAttr(tfl::kSignatureAttribute)) other.erase();
    }
  }

  mlir::Block& block() { return function_.front(); }
  Value CopyOf(Value value) const { return copies_.lookup(value); }
  Operation* CopyOf(Operation* op) const { return copies_.lookup(op); }

  // Makes the function give `results`, as floats.
  RunModel Load(llvm::ArrayRef<Value> results, const LoadModel& load) {
    Operation* exit = block().getTerminator();
    mlir::OpBuilder builder(exit);
    exit->setOperands(llvm::map_to_vector(
        results, [&](Value result) { return Convert(builder, result, std::nullopt); }));
    Tidy(function_);

    const auto numbered = [&](const char* stem, size_t count) {
      return llvm::map_to_vector(llvm::seq(count), [&](size_t i) {
        return builder.getDictionaryAttr(
            builder.getNamedAttr(tfl::kNameAttribute, builder.getStringAttr(StrCat(stem, i))));
      });
    };
    function_.setAllArgAttrs(numbered("input", block().getNumArguments()));
    function_.setAllResultAttrs(numbered("output", results.size()));
    return load(tflite::WriteModel(*module_).value());
  }

 private:
  mlir::IRMapping copies_;
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  FuncOp function_;
};

mlir::Type AsFloatType(mlir::Type type) {
  return llvm::cast<mlir::ShapedType>(type).clone(mlir::Float32Type::get(type.getContext()));
}

}  // namespace

std::string KindName(Operation* op) { return op->getName().stripDialect().upper(); }

Observer::Observer(FuncOp function, const QuantizationOptions& options)
    : function_(function), options_(options) {
  for (const mlir::BlockArgument input : function.getArguments()) {
    const std::string name =
        function.getArgAttrOfType<mlir::StringAttr>(input.getArgNumber(), tfl::kNameAttribute)
            .str();
    const auto type = llvm::cast<mlir::ShapedType>(input.getType());
    const InputSamples& added =
        samples_.emplace_back(name, FindSamples(options, function, name),
                              tf::DTypeOf(type).value_or(DType::kInvalid), tf::ShapeOf(type));
    runs_ = std::max(runs_, added.runs());
  }
  FindTaps();
  run_float_ = LoadFloatModel();
}

void Observer::FindTaps() {
  llvm::DenseMap<Value, size_t> positions;
  const auto add = [&](Value value) {
    if (!IsReal(value) || IsWeight(value) || llvm::any_of(value.getUses(), IsState)) return;
    positions[value] = taps_.size();
    taps_.push_back(value);
  };
  const auto find = [&](mlir::ValueRange values) {
    std::vector<std::optional<size_t>> found;
    for (const Value value : values) {
      found.push_back(positions.contains(value) ? std::optional(positions[value]) : std::nullopt);
    }
    return found;
  };

  mlir::Block& block = function_.front();
  llvm::for_each(block.getArguments(), add);
  for (Operation& op : block) llvm::for_each(op.getResults(), add);
  for (Operation& op : block) {
    if (op.getNumResults() == 0 || !positions.contains(op.getResult(0)) ||
        tfl::KindOf(&op) == kDequantize || !mlir::isMemoryEffectFree(&op)) {
      continue;
    }
    layers_.push_back({&op, find(op.getOperands()), positions[AsTrained(op.getResult(0))]});
  }
  output_taps_ = find(block.getTerminator()->getOperands());
}

int64_t Observer::measuring_runs() const { return std::min(runs_, kMaxMeasuringRuns); }

std::vector<Tensor> Observer::InputsOf(int64_t run) const {
  std::vector<Tensor> inputs;
  for (const InputSamples& samples : samples_) inputs.push_back(samples.ForRun(run));
  return inputs;
}

RunModel Observer::LoadFloatModel() const {
  Probe probe(function_);
  return probe.Load(llvm::map_to_vector(taps_, [&](Value tap) { return probe.CopyOf(tap); }),
                    options_.load);
}

void Observer::Calibrate(Evidence& evidence, const std::function<void()>& on_run) {
  for (int64_t run = 0; run < runs_; ++run) {
    for (const auto [tap, tensor] : llvm::zip_equal(taps_, run_float_(InputsOf(run)))) {
      evidence.observed[tap].Add(tensor);
    }
    on_run();
  }
}

// It takes the inputs, and then the exact operands of each layer. For each layer it gives the
// result from those and the result within the quantised model, and then the model's outputs.
RunModel Observer::LoadComparison(const std::vector<Layer>& layers) const {
  Probe probe(function_);
  mlir::Block& block = probe.block();
  auto builder = mlir::OpBuilder::atBlockBegin(&block);
  for (Value input : block.getArguments()) {
    const std::optional<Scheme> scheme = Scheme::Of(input.getType());
    if (!scheme) continue;
    input.setType(AsFloatType(input.getType()));
    const Value stored = Convert(builder, input, scheme);
    input.replaceAllUsesExcept(stored, stored.getDefiningOp());
  }

  llvm::SmallVector<Value> results;
  for (const Layer& layer : layers) {
    Operation* within = probe.CopyOf(layer.op);
    builder.setInsertionPoint(within);
    Operation* alone = builder.clone(*within);
    builder.setInsertionPoint(alone);
    for (auto [use, tap] : llvm::zip(alone->getOpOperands(), layer.operand_taps)) {
      const mlir::Type type = use.get().getType();
      if (tap) {
        const Value exact = block.addArgument(AsFloatType(type), alone->getLoc());
        use.set(Convert(builder, exact, Scheme::Of(type)));
      } else if (auto state = llvm::dyn_cast<mlir::OpResult>(use.get()); state && IsState(use)) {
        use.set(builder.clone(*state.getOwner())->getResult(state.getResultNumber()));
      }
    }
    results.append({alone->getResult(0), within->getResult(0)});
  }
  for (const auto [output, tap] :
       llvm::zip_equal(block.getTerminator()->getOperands(), output_taps_)) {
    if (tap) results.push_back(output);
  }
  return probe.Load(results, options_.load);
}

void Observer::Measure(SignatureReport& report, const std::function<void()>& on_run) {
  std::vector<Layer> layers = layers_;
  std::erase_if(layers, [](const Layer& layer) { return !HasChanged(layer.op); });
  std::vector<size_t> fed;
  std::vector<size_t> compared;
  for (const Layer& layer : layers) {
    for (const std::optional<size_t> tap : layer.operand_taps) {
      if (tap) fed.push_back(*tap);
    }
    compared.insert(compared.end(), 2, layer.result_tap);
  }
  for (const auto [i, tap] : llvm::enumerate(output_taps_)) {
    if (!tap) continue;
    compared.push_back(*tap);
    report.outputs.push_back(
        {function_.getResultAttrOfType<mlir::StringAttr>(i, tfl::kNameAttribute).str()});
  }

  const RunModel run_quantized = LoadComparison(layers);
  std::vector<RelativeError> differences(compared.size());
  for (int64_t i = 0; i < measuring_runs(); ++i) {
    std::vector<Tensor> inputs = InputsOf(i * runs_ / measuring_runs());
    const std::vector<Tensor> exact = run_float_(inputs);
    for (const size_t tap : fed) inputs.push_back(exact[tap]);
    for (auto [difference, tap, result] :
         llvm::zip_equal(differences, compared, run_quantized(inputs))) {
      difference.Add(exact[tap], result);
    }
    on_run();
  }

  auto next = differences.begin();
  for (const Layer& layer : layers) {
    report.layers.push_back({.name = tf::NodeName(layer.op).str(),
                             .op = KindName(layer.op),
                             .own = next[0].value(),
                             .accumulated = next[1].value()});
    next += 2;
  }
  for (OutputError& output : report.outputs) output.error = (next++)->value();
}

}  // namespace weir::lite
