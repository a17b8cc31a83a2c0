// weir-translate: converts between TensorFlow's file formats and MLIR, under the flag names of
// tf-mlir-translate.

#include "tools/weir_translate/main.h"

#include <cstdio>
#include <string>

#include "compiler/dialect/registration.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/ops/builtin_ops.h"
#include "llvm/Support/CommandLine.h"
#include "mlir/IR/AsmState.h"
#include "tools/weir_translate/translations.h"

namespace weir::translate {
namespace {

namespace cl = llvm::cl;

enum ExitStatus { kSuccess = 0, kFailure = 1, kMisuse = 2 };
enum class Direction : uint8_t {
  kGraphDefToMlir,
  kSavedModelToMlir,
  kTfliteToMlir,
  kMlirToGraphDef
};

struct Flags {
  using Text = cl::opt<std::string>;

  cl::OptionCategory category{"Translation options"};
  cl::opt<Direction> direction{
      cl::desc("Translation to perform"), cl::Required, cl::cat(category),
      cl::values(clEnumValN(Direction::kGraphDefToMlir, "graphdef-to-mlir",
                            "Import a GraphDef, binary or text"),
                 clEnumValN(Direction::kSavedModelToMlir, "savedmodel-signaturedefs-to-mlir",
                            "Import a SavedModel's signatures, with its variables"),
                 clEnumValN(Direction::kTfliteToMlir, "tflite-flatbuffer-to-mlir",
                            "Import a TensorFlow Lite file, in the tfl dialect"),
                 clEnumValN(Direction::kMlirToGraphDef, "mlir-to-graphdef",
                            "Export a module as a text GraphDef"))};
  Text input{cl::Positional, cl::desc("<input>"), cl::init("-"), cl::cat(category)};
  Text output{"o", cl::desc("The file to write"), cl::init("-"), cl::cat(category)};

  Text input_arrays{"tf-input-arrays", cl::desc("Tensors to feed: a,b:1"), cl::cat(category)};
  Text input_types{"tf-input-data-types", cl::desc("Their dtypes: DT_FLOAT,DT_INT32"),
                   cl::cat(category)};
  Text input_shapes{"tf-input-shapes", cl::desc("Their shapes: 1,?,3:* (empty is a scalar)"),
                    cl::cat(category)};
  Text output_arrays{"tf-output-arrays", cl::desc("Tensors to fetch"), cl::cat(category)};
  Text control_arrays{"tf-control-output-arrays", cl::desc("Nodes to run for their effects"),
                      cl::cat(category)};
  cl::opt<bool> prune{"tf-prune-unused-nodes", cl::desc("Import only what the outputs need"),
                      cl::cat(category)};
  Text tags{"tf-savedmodel-tags", cl::desc("The tags of the graph to import"), cl::cat(category)};
  Text exported_names{"tf-savedmodel-exported-names",
                      cl::desc("The signatures to import (default: all)"), cl::cat(category)};
};

std::string Translate(const Flags& flags) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  LoadTensorFlowDialects(context, ops::BuiltinOps());
  const std::string path = flags.input == "-" ? "/dev/stdin" : flags.input.getValue();
  switch (flags.direction.getValue()) {
    case Direction::kGraphDefToMlir:
      return GraphDefToMlir(path,
                            {flags.input_arrays, flags.input_types, flags.input_shapes,
                             flags.output_arrays, flags.control_arrays, flags.prune},
                            context);
    case Direction::kSavedModelToMlir:
      return SavedModelToMlir(path, flags.tags, flags.exported_names, context);
    case Direction::kTfliteToMlir:
      return TfliteToMlir(path, context);
    case Direction::kMlirToGraphDef:
      return MlirToGraphDef(path, context);
  }
  Fail("expected a translation");
}

}  // namespace

int Main(int argc, char** argv) {
  Flags flags;
  mlir::registerAsmPrinterCLOptions();
  cl::HideUnrelatedOptions(flags.category);
  if (!cl::ParseCommandLineOptions(argc, argv, "Converts TensorFlow's files to MLIR and back\n",
                                   &llvm::errs())) {
    return kMisuse;
  }

  const Status status = Capture([&] {
    const std::string text = Translate(flags);
    if (flags.output != "-") return formats::WriteFile(flags.output, text);
    std::fwrite(text.data(), 1, text.size(), stdout);
    Require(std::fflush(stdout) == 0 && std::ferror(stdout) == 0,
            "cannot write to standard output");
  });
  if (status.ok()) return kSuccess;
  llvm::errs() << "weir-translate: " << status.message() << "\n";
  return kFailure;
}

}  // namespace weir::translate
