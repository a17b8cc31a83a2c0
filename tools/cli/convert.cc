// weir convert

#include "compiler/driver/convert.h"

#include <string>

#include "compiler/driver/convert_tflite.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/formats/numpy/array_files.h"
#include "tools/cli/command.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/quantization.h"
#include "tools/cli/shapes.h"
#include "tools/cli/terminal.h"
#include "tools/cli/verification.h"

namespace weir::cli {
namespace {

constexpr Flag kTo = {"--to", "FORMAT", "graphdef, stablehlo or tflite"};
constexpr Flag kOutput = {"-o", "OUT", "the file to write; a GraphDef named *.pbtxt is text"};
constexpr Flag kVerify = {
    "--verify", "",
    "run the model and the result, on --inputs or else on made-up ones, and compare"};
constexpr Flag kFlags[] = {kTo, kOutput, kShape, kExample, kVerify};

struct Job {
  driver::Conversion conversion;
  std::string output;
  driver::TfliteStep quantize;
};

struct Format {
  std::string_view name;
  Result<driver::Converted> (*convert)(const Job& job);
};

constexpr Format kFormats[] = {
    {"graphdef",
     [](const Job& job) {
       using formats::Encoding;
       return ConvertToGraphDef(
           job.conversion, job.output.ends_with(".pbtxt") ? Encoding::kText : Encoding::kBinary);
     }},
    {"stablehlo", [](const Job& job) { return ConvertToStablehlo(job.conversion); }},
    {"tflite", [](const Job& job) { return ConvertToTflite(job.conversion, job.quantize); }},
};

const Format& FormatOf(const Arguments& arguments) {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  arguments.Required(kTo);
  return kFormats[arguments.Choice(kTo, names).value_or(0)];
}

void Convert(const Arguments& arguments) {
  const Format& format = FormatOf(arguments);
  const std::string output = arguments.Required(kOutput);
  const SessionOptions options = SessionOptionsOf(arguments);
  Quantization quantization(arguments, options, format.name == "tflite");
  const NamedTensors examples =
      arguments.Has(kExample) ? formats::ReadNpz(arguments.Text(kExample)).value() : NamedTensors();
  const driver::Conversion conversion{.path = arguments.model(),
                                      .selection = SelectionOf(arguments),
                                      .shapes = AllShapesOf(arguments),
                                      .fold = options.fold,
                                      .dump = driver::IrDump(options.dump_ir_dir)};

  const driver::Converted converted =
      format.convert({conversion, output, quantization.Step()}).value();
  formats::WriteFile(output, converted.contents);
  quantization.PrintReports();
  if (converted.needs_init) {
    PrintMessage("note: the model has tables or mutable variables; run the node 'init' once first");
  }
  if (!arguments.Has(kVerify)) return;
  const Verification verification = {
      conversion, options, examples, output, format.name == "graphdef", quantization.reports()};
  const bool agrees = formats::WithContext(StrCat("verifying ", output),
                                           [&] { return Verify(verification, converted); });
  Require(agrees, output, " does not give the model's answers");
}

}  // namespace

Command ConvertCommand() {
  return {
      .name = "convert",
      .summary = "write a model as TensorFlow Lite, a frozen GraphDef or StableHLO",
      .synopsis = "MODEL [SELECTION] [SHAPES] --to FORMAT -o OUT",
      .examples =
          "  weir convert saved_model/ --to tflite -o model.tflite --verify\n"
          "  weir convert saved_model/ --to tflite -o small.tflite --quantize int8 --calibration "
          "x.npz\n"
          "  weir convert saved_model/ --to graphdef -o frozen.pb\n"
          "  weir convert model.ckpt.meta --fetch logits --to graphdef -o frozen.pbtxt\n"
          "  weir convert saved_model/ --shape image=1x224x224x3 --to stablehlo -o model.mlir\n",
      .flags = {SelectionFlags(), {"What to write", kFlags}, QuantizationFlags(), EngineFlags()},
      .run = Convert,
  };
}

}  // namespace weir::cli
