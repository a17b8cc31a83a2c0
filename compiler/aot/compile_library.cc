#include "compiler/aot/compile_library.h"

#include <algorithm>
#include <filesystem>

#include "compiler/aot/entry_compiler.h"
#include "compiler/aot/header_text.h"
#include "compiler/aot/image_builder.h"
#include "compiler/aot/library_cpus.h"
#include "compiler/aot/linker.h"
#include "compiler/aot/model_assets.h"
#include "compiler/driver/describe.h"
#include "compiler/driver/input_shapes.h"
#include "compiler/driver/model_source.h"
#include "compiler/formats/model.h"
#include "compiler/formats/unpacked_model.h"
#include "compiler/ops/builtin_ops.h"
#include "llvm/ADT/StringExtras.h"
#include "runtime/core/float_mode.h"

namespace weir::aot {
namespace {

// What a signature is called if its variant names none.
constexpr char kDefaultSignature[] = "serving_default";

bool SelectSame(const Variant& a, const Variant& b) {
  const auto fields = [](const Selection& x) {
    return std::tie(x.signature, x.fetches, x.target_nodes);
  };
  return fields(a.selection) == fields(b.selection);
}

// The selected part of a model, with the user's shapes.
class VariantSource final : public driver::ModelSource {
 public:
  VariantSource(const std::string& path, const Variant& variant, std::span<const Variant> all)
      : path_(path), variant_(variant), selections_({variant.selection}) {
    for (const auto& [name, shape] : variant.shapes) selections_.front().feeds.push_back(name);
    for (const Variant& other : all) {
      if (!SelectSame(other, variant)) selections_.push_back(other.selection);
    }
  }

  mlir::OwningOpRef<mlir::ModuleOp> Import(mlir::MLIRContext& context) override {
    mlir::OwningOpRef<mlir::ModuleOp> module = ImportSelected(context);
    auto main = module->lookupSymbol<mlir::func::FuncOp>(driver::kMainFunction);
    if (!main || main.isExternal()) return module;

    // A StableHLO program keeps its types until it is lowered.
    is_stablehlo_ = driver::HasStablehlo(*module);
    const mlir::OwningOpRef<mlir::func::FuncOp> copy = is_stablehlo_ ? main.clone() : nullptr;
    if (copy) main = *copy;
    driver::NarrowInputs(main, variant_.shapes);
    inputs_ = driver::DescribeInputs(main);
    for (const TensorDescription& input : inputs_) CheckInput(input);
    return module;
  }

  bool is_stablehlo() const { return is_stablehlo_; }
  const std::vector<TensorDescription>& inputs() const { return inputs_; }

 private:
  // A variable that another variant writes must not become a constant of this one.
  mlir::OwningOpRef<mlir::ModuleOp> ImportSelected(mlir::MLIRContext& context) const {
    const Selection& own = selections_.front();
    const std::unique_ptr<Model> model =
        Model::Open(path_, own.tags, context, ops::BuiltinOps()).value();
    if (selections_.size() == 1 || !model->Layout(own.checkpoint).value()) {
      return model->Import(own).value();
    }
    mlir::OwningOpRef<mlir::ModuleOp> module = model->ImportTogether(selections_).value();
    for (size_t other = 1; other < selections_.size(); ++other) {
      module->lookupSymbol(Model::FunctionName(other))->erase();
    }
    return module;
  }

  void CheckInput(const TensorDescription& input) const {
    Require(IsPlainData(input.dtype) || input.dtype == DType::kString, "input '", input.name,
            "' is a ", input.dtype, ", which cannot enter a library");
    Require(input.shape.has_value(), "input '", input.name,
            "' may have any rank; give it a shape, in which sizes may stay open");
    Require(!is_stablehlo_ || PartialShape{input.shape}.fully_known(), "input '", input.name,
            "' has open sizes, but StableHLO is compiled for fixed shapes; give it one");
  }

  const std::string& path_;
  const Variant& variant_;
  // Its own comes first.
  std::vector<Selection> selections_;
  bool is_stablehlo_ = false;
  std::vector<TensorDescription> inputs_;
};

bool IsIdentifier(std::string_view name) {
  return !name.empty() && !llvm::isDigit(name[0]) && ToIdentifier(name) == name;
}

std::string NameOf(const std::filesystem::path& output, const LibraryOptions& options) {
  if (!options.name.empty()) {
    Require(IsIdentifier(options.name), "the name '", options.name, "' is no identifier in C");
    return options.name;
  }
  std::string name = ToIdentifier(output.stem().string());
  if (name.starts_with("lib") && IsIdentifier(name.substr(3))) name.erase(0, 3);
  return IsIdentifier(name) ? name : "model_" + name;
}

std::vector<codegen::CompileOptions> OptionsForEach(const LibraryCpus& cpus,
                                                    const LibraryOptions& options) {
  std::vector<codegen::CompileOptions> all;
  for (const codegen::Target& target : cpus.kernels) {
    all.push_back({.target = target,
                   .threads = options.threads,
                   .fold_constants = options.fold,
                   .winograd = options.winograd,
                   .bfloat16_products = options.bfloat16_products});
  }
  return all;
}

// Variants of one selection share a name, and differ only in their shapes.
std::string SignatureName(const Variant& variant, std::span<const Variant> all) {
  const Selection& selection = variant.selection;
  if (!selection.signature.empty()) return selection.signature;
  const bool is_first = SelectSame(variant, all.front());
  if (is_first || (selection.fetches.empty() && selection.target_nodes.empty()))
    return kDefaultSignature;
  return StrJoin(selection.fetches.empty() ? selection.target_nodes : selection.fetches, ",");
}

std::vector<std::string> AddVariant(const std::string& model, const Variant& variant,
                                    std::span<const Variant> all, driver::FrontEndOptions options,
                                    ImageBuilder& builder) {
  VariantSource source(model, variant, all);
  options.source = &source;
  const driver::FrontEnd front_end(model, variant.selection, options);
  std::vector<driver::ClusterInterface> clusters = front_end.DescribeClusters();
  if (source.is_stablehlo()) clusters.front().arguments = source.inputs();
  std::vector<std::string> notes = CompileEntry(front_end, clusters, builder);

  LibraryParts& parts = builder.parts();
  Entry& entry = builder.image().entries.back();
  parts.assets.merge(ReadAssets(model, entry.program));

  SignatureDescription signature = {SignatureName(variant, all), source.inputs(),
                                    front_end.host_model().outputs};
  const auto earlier =
      std::ranges::find(parts.signatures, signature.name, &SignatureDescription::name);
  if (earlier != parts.signatures.end()) {
    entry.init_function = -1;
    Require(std::ranges::is_permutation(earlier->inputs, signature.inputs, {},
                                        &TensorDescription::name, &TensorDescription::name),
            "the variants of signature '", signature.name, "' must have the same inputs");
    Require(std::ranges::equal(earlier->outputs, signature.outputs, {}, &TensorDescription::name,
                               &TensorDescription::name),
            "the variants of signature '", signature.name, "' must have the same outputs");
  }
  parts.signatures.push_back(std::move(signature));
  return notes;
}

CompiledLibrary Compile(const std::string& model, std::span<const Variant> variants,
                        const std::filesystem::path& output, const LibraryOptions& options) {
  Require(output.extension() == ".so" || output.extension() == ".a",
          "the library's name must end in .so or .a");
  Require(!variants.empty() && options.threads > 0, "a library needs a variant and a thread");
  const LibraryCpus cpus = ChooseCpus(options.target, options.cpu);
  const LinkOptions link = {NameOf(output, options), output.extension() == ".so", cpus.baseline};
  CompiledLibrary result = {std::filesystem::path(output).replace_extension(".h")};
  formats::OutputFile library(output);
  formats::OutputFile header(result.header_path);

  const driver::IrDump dump(options.dump_ir_dir);
  ImageBuilder builder(OptionsForEach(cpus, options), dump);
  for (const Variant& variant : variants) {
    const Selection& first = variants.front().selection;
    Require(
        variant.selection.tags == first.tags && variant.selection.checkpoint == first.checkpoint,
        "a library's variants share their variables, and so need the same tags and checkpoint");
    const std::vector<std::string> notes =
        AddVariant(model, variant, variants, {.fold = options.fold, .dump = dump}, builder);
    result.notes.insert(result.notes.end(), notes.begin(), notes.end());
  }

  HeaderFacts facts = {.name = link.name,
                       .triple = cpus.baseline.triple,
                       .needed = Link(builder.image(), builder.parts(), link, library),
                       .signatures = builder.parts().signatures};
  for (const codegen::Target& cpu : cpus.kernels) facts.cpus.push_back(cpu.cpu);
  if (!facts.needed.empty())
    result.notes.push_back("the library needs " + StrJoin(facts.needed, " and "));
  header.Write(HeaderText(facts));
  library.Commit();
  header.Commit();
  return result;
}

}  // namespace

Result<CompiledLibrary> CompileLibrary(const std::string& model,
                                       const std::vector<Variant>& variants,
                                       const std::string& output, const LibraryOptions& options) {
  return Capture([&] {
    const ScopedFlushDenormals mode(false);
    const UnpackedModel files(model);
    return files.Read([&] { return Compile(files.path(), variants, output, options); });
  });
}

}  // namespace weir::aot
