// weir convert

#include "compiler/driver/convert.h"

#include <string>

#include "compiler/formats/files/output_file.h"
#include "compiler/formats/numpy/array_files.h"
#include "tools/cli/command.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/shapes.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kTo = {"--to", "FORMAT", "graphdef or stablehlo"};
constexpr Flag kOutput = {"-o", "OUT", "the file to write; a GraphDef named *.pbtxt is text"};
constexpr Flag kExample = {"--inputs", "IN.npz",
                           "take the shapes, never the values, of these arrays"};
constexpr Flag kFlags[] = {kTo, kOutput, kShape, kExample};

struct Format {
  std::string_view name;
  Result<driver::Converted> (*convert)(const driver::Conversion&, const std::string& output);
};

constexpr Format kFormats[] = {
    {"graphdef",
     [](const driver::Conversion& conversion, const std::string& output) {
       using formats::Encoding;
       return ConvertToGraphDef(conversion,
                                output.ends_with(".pbtxt") ? Encoding::kText : Encoding::kBinary);
     }},
    {"stablehlo", [](const driver::Conversion& conversion,
                     const std::string& /*output*/) { return ConvertToStablehlo(conversion); }},
};

const Format& FormatOf(const Arguments& arguments) {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  arguments.Required(kTo);
  return kFormats[arguments.Choice(kTo, names).value_or(0)];
}

// A --shape wins over the example's array of the same name.
NamedShapes AllShapes(const Arguments& arguments) {
  NamedShapes shapes = ShapesOf(arguments);
  if (!arguments.Has(kExample)) return shapes;
  for (const auto& [name, array] : formats::ReadNpz(arguments.Text(kExample)).value()) {
    if (FindByName(shapes, name) == nullptr) shapes.emplace_back(name, PartialShape{array.shape()});
  }
  return shapes;
}

void Convert(const Arguments& arguments) {
  const Format& format = FormatOf(arguments);
  const std::string output = arguments.Required(kOutput);
  const SessionOptions options = SessionOptionsOf(arguments);
  const driver::Conversion conversion{.path = arguments.model(),
                                      .selection = SelectionOf(arguments),
                                      .shapes = AllShapes(arguments),
                                      .fold = options.fold,
                                      .dump = driver::IrDump(options.dump_ir_dir)};

  const driver::Converted converted = format.convert(conversion, output).value();
  formats::WriteFile(output, converted.contents);
  if (converted.needs_init) {
    PrintMessage("note: the model has tables or mutable variables; run the node 'init' once first");
  }
}

}  // namespace

Command ConvertCommand() {
  return {
      .name = "convert",
      .summary = "write a model as a frozen GraphDef or as StableHLO",
      .synopsis = "MODEL [SELECTION] [SHAPES] --to FORMAT -o OUT",
      .examples =
          "  weir convert saved_model/ --to graphdef -o frozen.pb\n"
          "  weir convert model.ckpt.meta --fetch logits --to graphdef -o frozen.pbtxt\n"
          "  weir convert saved_model/ --shape image=1x224x224x3 --to stablehlo -o model.mlir\n",
      .flags = {SelectionFlags(), {"What to write", kFlags}, EngineFlags()},
      .run = Convert,
  };
}

}  // namespace weir::cli
