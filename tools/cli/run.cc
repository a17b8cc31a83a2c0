// weir run

#include <limits>
#include <optional>
#include <vector>

#include "compiler/formats/numpy/array_files.h"
#include "tools/cli/call.h"
#include "tools/cli/command.h"
#include "tools/cli/job.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/terminal.h"
#include "tools/cli/top_classes.h"

namespace weir::cli {
namespace {

constexpr Flag kOutput = {"--output", "OUT.npz", "save the results, rather than print a summary"};
constexpr Flag kStatistics = {"--statistics", "", "say how much was compiled for this run"};
constexpr Flag kTop = {"--top", "K", "print a classifier's K best classes"};
constexpr Flag kLabels = {"--labels", "FILE", "the classes' names, one on each line"};
constexpr Flag kCheck = {"--check", "", "run both engines, and name the node at which they part"};
constexpr Flag kSave = {"--save", "CHECKPOINT",
                        "save the variables after the run, under this prefix"};
constexpr Flag kFlags[] = {kOutput, kSave, kTop, kLabels, kCheck, kStatistics};

constexpr int kDefaultTop = 5;

void PrintStatistics(const SessionStatistics& statistics) {
  Print(statistics.warm_start ? "warm" : "cold", " start, ", statistics.compilations, " compiled (",
        statistics.generic_compilations, " for open shapes), ", statistics.interpretations,
        " interpreted\n");
  if (statistics.messages_sent == 0) return;
  Print(statistics.bytes_sent, " bytes sent between devices, in ", statistics.messages_sent,
        " messages\n");
}

void PrintSummary(const NamedTensors& results) {
  Table table;
  for (const auto& [name, tensor] : results) {
    table.Add({name, ToString(tensor), SummarizeValues(tensor)});
  }
  Print(table.Format(/*indent=*/0));
}

NamedTensors RunOnce(Call& call) {
  const ProgressBar bar("Compiling and running");
  NamedTensors results;
  for (const Tensor& output : call.Run()) {
    results.emplace_back(call.session().outputs()[results.size()].name, output);
  }
  return results;
}

void Run(const Arguments& arguments, collectives::Job& job) {
  const std::optional<int> top = arguments.Count(kTop, std::numeric_limits<int>::max());
  std::vector<std::string> labels;
  if (arguments.Has(kLabels)) labels = ReadLabels(arguments.Text(kLabels));
  CallSettings settings = {.job = &job};
  if (arguments.Has(kCheck)) settings.engine = Engine::kChecked;

  Call call(arguments, settings);
  const NamedTensors results = RunOnce(call);
  job.Finish();
  if (job.rank() != 0) return;

  if (arguments.Has(kSave)) ThrowIfError(call.session().SaveVariables(arguments.Text(kSave)));
  if (arguments.Has(kCheck)) {
    const bool compared = call.session().statistics().compilations > 0;
    Print(compared ? "the engines agree\n"
                   : "nothing was compiled, so there is nothing to check\n");
  }
  if (arguments.Has(kStatistics)) PrintStatistics(call.session().statistics());
  if (top || !labels.empty()) {
    Print(FormatTopClasses(results, top.value_or(kDefaultTop), labels));
  } else if (!arguments.Has(kOutput)) {
    PrintSummary(results);
  }
  if (arguments.Has(kOutput)) ThrowIfError(formats::WriteNpz(arguments.Text(kOutput), results));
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
          "  weir run frozen.pb --input image=cat.npy --fetch logits --fetch pool5:0\n"
          "  weir run saved_model/ --input image=cat.jpg --top 5 --labels labels.txt\n",
      .flags = {SelectionFlags(), InputFlags(), {"Results", kFlags}, EngineFlags(), DeviceFlags()},
      .run = AsRank<Run>,
  };
}

}  // namespace weir::cli
