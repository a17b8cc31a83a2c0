// weir run

#include <vector>

#include "compiler/formats/numpy/array_files.h"
#include "tools/cli/call.h"
#include "tools/cli/command.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kOutput = {"--output", "OUT.npz", "save the results, rather than print a summary"};
constexpr Flag kStatistics = {"--statistics", "", "say how much was compiled for this run"};
constexpr Flag kSave = {"--save", "CHECKPOINT",
                        "save the variables after the run, under this prefix"};
constexpr Flag kFlags[] = {kOutput, kSave, kStatistics};

void PrintStatistics(const SessionStatistics& statistics) {
  Print(statistics.warm_start ? "warm" : "cold", " start, ", statistics.compilations, " compiled (",
        statistics.generic_compilations, " for open shapes), ", statistics.interpretations,
        " interpreted\n");
}

void Run(const Arguments& arguments) {
  Call call(arguments);
  NamedTensors results;
  for (const Tensor& output : call.Run()) {
    results.emplace_back(call.session().outputs()[results.size()].name, output);
  }
  if (arguments.Has(kSave)) ThrowIfError(call.session().SaveVariables(arguments.Text(kSave)));
  if (arguments.Has(kStatistics)) PrintStatistics(call.session().statistics());
  if (arguments.Has(kOutput))
    return ThrowIfError(formats::WriteNpz(arguments.Text(kOutput), results));

  Table table;
  for (const auto& [name, tensor] : results) {
    table.Add({name, ToString(tensor), SummarizeValues(tensor)});
  }
  Print(table.Format(/*indent=*/0));
}

}  // namespace

Command RunCommand() {
  return {
      .name = "run",
      .summary = "run a model once",
      .synopsis = "MODEL [SELECTION] INPUTS [--output OUT.npz]",
      .examples =
          "  weir run saved_model/ --random-inputs\n"
          "  weir run saved_model/ --signature predict --inputs in.npz --output out.npz\n"
          "  weir run frozen.pb --input image=cat.npy --fetch logits --fetch pool5:0\n",
      .flags = {SelectionFlags(), InputFlags(), {"Results", kFlags}, EngineFlags()},
      .run = Run,
  };
}

}  // namespace weir::cli
