#include "compiler/driver/convert_tflite.h"

#include <algorithm>

#include "compiler/dialect/tfl/ops.h"
#include "compiler/driver/context.h"
#include "compiler/driver/describe.h"
#include "compiler/driver/input_shapes.h"
#include "compiler/driver/pass_runner.h"
#include "compiler/driver/tflite_pipeline.h"
#include "compiler/formats/model.h"
#include "compiler/formats/tflite/writer.h"
#include "compiler/lite/obstacles.h"
#include "compiler/lite/passes.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::driver {
namespace {

using mlir::func::FuncOp;

// The key of a selection that is not one of the model's signatures.
constexpr char kDefaultKey[] = "serving_default";

// Empty for a model, or for fetches, without one.
std::vector<std::string> ChooseSignatures(const Selection& selection, const ModelSummary& summary) {
  std::vector<std::string> names;
  if (!selection.signature.empty()) {
    for (const llvm::StringRef name : llvm::split(selection.signature, ',')) {
      if (!llvm::is_contained(names, name)) names.push_back(name.str());
    }
  } else if (selection.fetches.empty() && selection.target_nodes.empty() &&
             summary.format != "MLIR") {
    for (const Signature& signature : summary.signatures) names.push_back(signature.name);
    // The first is the one that a runtime takes when it is given no key.
    std::ranges::stable_partition(names,
                                  [](const std::string& name) { return name == kDefaultKey; });
  }
  return names.empty() ? std::vector<std::string>(1) : names;
}

bool HasInput(const ModelSummary& summary, const std::string& signature, const std::string& input) {
  const auto found = std::ranges::find(summary.signatures, signature, &Signature::name);
  return found != summary.signatures.end() &&
         std::ranges::count(found->inputs, input, &SignatureTensor::name) > 0;
}

// One conversion for each signature, with the shapes that concern it.
std::vector<Conversion> SplitBySignature(const Conversion& conversion,
                                         const ModelSummary& summary) {
  const std::vector<std::string> signatures = ChooseSignatures(conversion.selection, summary);
  std::vector<Conversion> parts;
  for (const std::string& signature : signatures) {
    Conversion& part = parts.emplace_back(conversion);
    part.selection.signature = signature;
    // A name that no signature has is left for the importer to explain.
    std::erase_if(part.shapes, [&](const auto& shape) {
      const auto has_it = [&](const std::string& other) {
        return HasInput(summary, other, shape.first);
      };
      return !has_it(signature) && llvm::any_of(signatures, has_it);
    });
    for (const auto& [name, shape] : part.shapes) part.selection.feeds.push_back(name);
  }
  return parts;
}

void NameSignature(FuncOp function, const std::string& key) {
  mlir::Builder builder(function);
  function->setAttr(tfl::kSignatureAttribute, builder.getStringAttr(key));
  const std::vector<TensorDescription> inputs = DescribeInputs(function);
  for (const auto [index, input] : llvm::enumerate(inputs)) {
    function.setArgAttr(index, tfl::kNameAttribute, builder.getStringAttr(input.name));
  }
  const std::vector<TensorDescription> outputs = DescribeOutputs(function);
  for (const auto [index, output] : llvm::enumerate(outputs)) {
    function.setResultAttr(index, tfl::kNameAttribute, builder.getStringAttr(output.name));
  }
}

// Whichever signature runs first fills the variables and tables.
void CallInitializer(mlir::ModuleOp module) {
  auto init = module.lookupSymbol<FuncOp>("init");
  if (!init) return;
  init.setPrivate();
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (!function->hasAttr(tfl::kSignatureAttribute)) continue;
    auto builder = mlir::OpBuilder::atBlockBegin(&function.front());
    tfl::CreateControlFlow(builder, function.getLoc(), tfl::Kind::kCallOnce, {}, {}, init);
  }
}

void Lower(mlir::ModuleOp module, const IrDump& dump) {
  if (HasStablehlo(module)) {
    ThrowIfError(RunPipeline(StablehloToTflitePipeline(), module, dump));
  } else {
    ThrowIfError(RunPipeline(TflitePipeline(lite::HasComposites(module)), module, dump));
  }
  ThrowIfError(lite::CheckFullyConverted(module));
  CallInitializer(module);
}

}  // namespace

Result<Converted> ConvertToTflite(const Conversion& conversion, const TfliteStep& last_step) {
  return Capture([&] {
    const std::unique_ptr<mlir::MLIRContext> context = CreateContext();
    const std::unique_ptr<Model> model =
        Model::Open(conversion.path, conversion.selection.tags, *context, ops::BuiltinOps())
            .value();
    const std::vector<Conversion> parts = SplitBySignature(conversion, model->Summarize().value());
    std::vector<Selection> selections;
    for (const Conversion& part : parts) selections.push_back(part.selection);
    const mlir::OwningOpRef<mlir::ModuleOp> module = model->ImportTogether(selections).value();

    Converted converted;
    for (const auto [index, part] : llvm::enumerate(parts)) {
      auto function = module.get().lookupSymbol<FuncOp>(Model::FunctionName(index));
      Require(function && !function.isExternal(), conversion.path, " has no function to convert");
      NarrowInputs(function, part.shapes);
      const std::string& name = part.selection.signature;
      converted.signatures.push_back(
          {.selection = part.selection, .key = name.empty() ? kDefaultKey : name});
      NameSignature(function, converted.signatures.back().key);
    }
    conversion.dump.Write("imported", *module);

    Lower(*module, conversion.dump);
    if (last_step) last_step(*module);
    converted.contents = tflite::WriteModel(*module).value();
    return converted;
  });
}

}  // namespace weir::driver
