// weir compile

#include <string>
#include <vector>

#include "compiler/aot/compile_library.h"
#include "tools/cli/command.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/shapes.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kOutput = {"-o", "OUT",
                          "the library to write, OUT.so or OUT.a; OUT.h goes beside it"};
constexpr Flag kName = {"--name", "NAME", "the start of the functions' names (default: OUT)"};
constexpr Flag kTarget = {"--target", "TRIPLE",
                          "aarch64-linux-gnu, riscv64-linux-gnu or powerpc64le-linux-gnu", false,
                          "aarch64-linux-gnu riscv64-linux-gnu powerpc64le-linux-gnu"};
constexpr Flag kVariant = {.name = "--variant",
                           .help = "start another signature or set of shapes",
                           .repeats = true,
                           .starts_section = true};
constexpr Flag kFlags[] = {kOutput, kName, kTarget, kShape, kExample, kVariant};

// A variant that selects nothing is another set of shapes for the one before.
std::vector<aot::Variant> VariantsOf(const Arguments& arguments) {
  std::vector<aot::Variant> variants;
  for (const Arguments& section : arguments.sections()) {
    aot::Variant variant = {SelectionOf(section), AllShapesOf(section)};
    Selection& selection = variant.selection;
    const bool selects = !selection.signature.empty() || !selection.fetches.empty() ||
                         !selection.target_nodes.empty();
    if (!variants.empty()) {
      const Selection& before = variants.back().selection;
      if (!selects) selection = before;
      if (selection.tags.empty()) selection.tags = before.tags;
      if (selection.checkpoint.empty()) selection.checkpoint = before.checkpoint;
    }
    // A --variant may also stand before the first.
    const bool is_preamble = &section == &arguments.sections().front() && arguments.Has(kVariant) &&
                             !selects && variant.shapes.empty() && selection.tags.empty() &&
                             selection.checkpoint.empty();
    if (!is_preamble) variants.push_back(std::move(variant));
  }
  return variants;
}

void Compile(const Arguments& arguments) {
  const std::string output = arguments.Required(kOutput);
  if (!output.ends_with(".so") && !output.ends_with(".a")) {
    throw Misuse(StrCat("expected a name that ends in .so or .a after -o, not '", output, "'"));
  }
  const SessionOptions engine = SessionOptionsOf(arguments);
  if (engine.engine == Engine::kReference) throw Misuse("a library has no reference engine");

  aot::LibraryOptions options = {.name = arguments.Text(kName),
                                 .target = arguments.Text(kTarget),
                                 .cpu = engine.cpu,
                                 .fold = engine.fold,
                                 .winograd = engine.winograd,
                                 .bfloat16_products = engine.precision == Precision::kBFloat16,
                                 .dump_ir_dir = engine.dump_ir_dir};
  if (engine.threads > 0) options.threads = engine.threads;

  const aot::CompiledLibrary library = WithProgress("Compiling", [&] {
    return aot::CompileLibrary(arguments.model(), VariantsOf(arguments), output, options).value();
  });
  for (const std::string& note : library.notes) PrintMessage("note: " + note);
}

}  // namespace

Command CompileCommand() {
  return {
      .name = "compile",
      .summary = "compile a model into a library with a C header",
      .synopsis = "MODEL [SELECTION] [SHAPES] [--variant ...] -o OUT.so|OUT.a",
      .examples =
          "  weir compile saved_model/ --shape image=1x224x224x3 -o libclassifier.so\n"
          "  weir compile saved_model/ --shape x=1x8 --variant --shape 'x=?x8' -o model.a\n"
          "  weir compile saved_model/ --signature encode --variant --signature decode -o "
          "codec.so\n"
          "  weir compile frozen.pb --fetch logits --target aarch64-linux-gnu -o model.so\n",
      .flags = {SelectionFlags(), {"What to write", kFlags}, EngineFlags()},
      .run = Compile,
  };
}

}  // namespace weir::cli
