#include "tools/cli/quantization.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/formats/files/memory_file.h"
#include "compiler/formats/numpy/array_files.h"
#include "compiler/lite/quantize/quantize.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/api/session.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kQuantize = {"--quantize", "KIND", "float16, dynamic or int8"};
constexpr Flag kCalibration = {"--calibration", "SAMPLES.npz",
                               "typical inputs, stacked along their first axis"};
constexpr Flag kInputType = {"--input-type", "DTYPE",
                             "of an int8 model: float32 (the default), int8 or uint8"};
constexpr Flag kOutputType = {"--output-type", "DTYPE", "the same for its outputs"};
constexpr Flag kKeepFloat = {"--keep-float", "LAYER",
                             "leave a layer, a SCOPE/ or a kind of op in float32", true};
constexpr Flag kReport = {"--report", "", "print each layer's error on the samples"};
constexpr Flag kFlags[] = {kQuantize, kCalibration, kInputType, kOutputType, kKeepFloat, kReport};

void RequireCompanion(const Arguments& arguments, const Flag& flag, bool is_there,
                      std::string_view companion) {
  if (arguments.Has(flag) && !is_there) throw Misuse(StrCat(flag.name, " needs ", companion));
}

DType PortType(const Arguments& arguments, const Flag& flag) {
  const std::vector<std::string> names = {"float32", "int8", "uint8"};
  return DTypeFromName(names[arguments.Choice(flag, names).value_or(0)]).value_or(DType::kFloat32);
}

lite::RunModel Load(const std::string& contents, SessionOptions engine) {
  // One engine from the first sample to the last, so that the same samples give the same file.
  if (engine.engine == Engine::kAuto) engine.engine = Engine::kCompiled;
  engine.cache_dir = engine.dump_ir_dir = "";
  const auto file = std::make_shared<formats::MemoryFile>(contents);
  const std::shared_ptr<Session> session = Session::Open(file->path(), {}, engine).value();
  return [file, session](std::span<const Tensor> inputs) {
    std::vector<Tensor> outputs(session->outputs().size());
    ThrowIfError(session->Run(inputs, outputs).WithContext("on the calibration samples"));
    return outputs;
  };
}

std::string Percent(double fraction) { return Fixed(100 * fraction, 2) + "%"; }

void PrintLayers(const std::vector<lite::LayerError>& layers) {
  Table table;
  table.Add({"own error", "accumulated", "op", "layer"});
  for (const lite::LayerError& layer : layers) {
    table.Add({Percent(layer.own), Percent(layer.accumulated), layer.op, layer.name});
  }
  Print(table.Format());
}

void PrintFloatOps(const std::vector<std::string>& ops) {
  std::map<std::string, int> counts;
  for (const std::string& op : ops) ++counts[op];
  std::vector<std::string> entries;
  for (const auto& [op, count] : counts) entries.push_back(StrCat(count, " ", op));
  if (!entries.empty()) Print("still in float32: ", StrJoin(entries, ", "), "\n");
}

void PrintPorts(const std::vector<lite::IntegerPort>& ports) {
  for (const lite::IntegerPort& port : ports) {
    Print("'", Printable(port.name), "' is ", port.dtype, " with scale ", port.scale,
          " and zero point ", port.zero_point, "\n");
  }
}

void PrintReport(const lite::SignatureReport& report, bool with_layers) {
  if (with_layers) PrintLayers(report.layers);
  PrintFloatOps(report.float_ops);
  PrintPorts(report.integer_inputs);
  PrintPorts(report.integer_outputs);
  for (const lite::OutputError& output : report.outputs) {
    Print("error of '", Printable(output.name), "' on the samples: ", Percent(output.error), "\n");
  }
  if (report.layers.empty()) return;
  const lite::LayerError& worst =
      *std::ranges::max_element(report.layers, {}, &lite::LayerError::own);
  const std::string name = Printable(worst.name);
  Print("worst layer: '", name, "' (", worst.op, "), with an error of ", Percent(worst.own),
        "; to keep it in float32, add ", kKeepFloat.name, " '", name, "'\n");
}

std::optional<lite::QuantizationOptions> OptionsOf(const Arguments& arguments,
                                                   const SessionOptions& engine) {
  const std::vector<std::string> precisions = {"float16", "dynamic", "int8"};
  const std::optional<size_t> choice = arguments.Choice(kQuantize, precisions);
  for (const Flag& flag : kFlags)
    RequireCompanion(arguments, flag, choice.has_value(), kQuantize.name);
  if (!choice) return std::nullopt;

  const auto precision = static_cast<lite::Precision>(*choice);
  for (const Flag& flag : {kInputType, kOutputType}) {
    RequireCompanion(arguments, flag, precision == lite::Precision::kInt8, "--quantize int8");
  }
  RequireCompanion(arguments, kReport, arguments.Has(kCalibration), kCalibration.name);
  lite::QuantizationOptions options = {
      .precision = precision,
      .interface = {PortType(arguments, kInputType), PortType(arguments, kOutputType)},
      .keep_float = arguments.All(kKeepFloat),
      .load = [engine](const std::string& contents) { return Load(contents, engine); }};
  if (arguments.Has(kCalibration)) {
    options.samples = formats::ReadNpz(arguments.Text(kCalibration)).value();
    Require(!options.samples.empty(), arguments.Text(kCalibration), ": it holds no arrays");
  }
  return options;
}

}  // namespace

FlagGroup QuantizationFlags() { return {"Quantisation, for tflite", kFlags}; }

Quantization::Quantization(const Arguments& arguments, const SessionOptions& engine,
                           bool is_for_tflite)
    : lists_layers_(arguments.Has(kReport)) {
  RequireCompanion(arguments, kQuantize, is_for_tflite, "--to tflite");
  options_ = OptionsOf(arguments, engine);
}

driver::TfliteStep Quantization::Step() {
  if (!options_) return {};
  return [this, options = *options_](mlir::ModuleOp module) mutable {
    ProgressBar bar(options.samples.empty() ? "Quantising" : "Calibrating");
    options.progress = [&](int64_t done, int64_t total) { bar.Update(done, total); };
    reports_ = lite::QuantizeModel(module, options).value();
  };
}

void Quantization::PrintReports() const {
  for (const lite::SignatureReport& report : reports_) {
    if (reports_.size() > 1 && !report.outputs.empty()) {
      Print("signature '", Printable(report.signature), "':\n");
    }
    PrintReport(report, lists_layers_);
  }
}

}  // namespace weir::cli
