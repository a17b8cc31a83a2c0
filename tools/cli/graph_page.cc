#include "tools/cli/graph_page.h"

#include <chrono>
#include <vector>

#include "compiler/driver/front_end.h"
#include "tools/cli/call.h"
#include "tools/cli/json.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/profile.h"
#include "tools/cli/progress_bar.h"

namespace weir::cli {
namespace {

using llvm::json::OStream;

constexpr std::string_view kTemplate =
#include "tools/cli/graph_page.inc"
    ;
constexpr std::string_view kDataMarker = "{{data}}";

constexpr std::chrono::milliseconds kProfilingTime{200};
// Made-up inputs may well send a loop round for ever.
constexpr std::chrono::seconds kLongestFirstRun{60};

struct Measurement {
  std::vector<KernelCost> kernels;
  int runs = 0;
};

Measurement Measure(const Arguments& arguments, const Selection& selection) {
  Require(!arguments.Has(kNoProfile), "the model was not run");
  Call call(arguments, {.selection = selection, .make_up_inputs = true});
  const ProgressBar bar("Profiling");
  call.Run(/*profiler=*/nullptr, Clock::now() + kLongestFirstRun);
  // The second run is what starts a compilation in the background.
  call.Run();
  call.session().WaitForCompilations();
  call.Run();

  Profile profile;
  int runs = 0;
  for (const Clock::time_point end = Clock::now() + kProfilingTime; Clock::now() < end; ++runs) {
    call.Run(&profile);
  }
  return {profile.Costs(), runs};
}

void WriteNode(OStream& json, const driver::DrawnNode& node) {
  json.attribute("name", JsonText(node.name));
  json.attribute("op", JsonText(node.op));
  json.attribute("place", JsonText(node.place));
  json.attribute("reason", JsonText(node.reason));
  json.attribute("inputs", node.inputs);
  WriteStrings(json, "results", node.results);
  WriteStrings(json, "constants", node.constants);
  WriteStrings(json, "callees", node.callees);
}

void WriteFunction(OStream& json, const driver::DrawnFunction& function) {
  json.attribute("name", JsonText(function.name));
  WriteObjects(json, "nodes", function.nodes, WriteNode);
}

void WriteKernel(OStream& json, const KernelCost& cost) {
  json.attribute("name", JsonText(cost.kernel));
  json.attribute("nodes", JsonText(cost.nodes));
  json.attribute("seconds", cost.seconds);
  json.attribute("flops", cost.flops);
}

// JSON has "<" only inside strings. Without any, no name can end the element that holds the data.
std::string WithoutMarkup(std::string_view json) {
  std::string text;
  for (const char character : json) {
    text += character == '<' ? "\\u003c" : std::string_view(&character, 1);
  }
  return text;
}

}  // namespace

std::string GraphPage(const Arguments& arguments, const Selection& selection) {
  const Result<Measurement> measured = Capture([&] { return Measure(arguments, selection); });
  const std::vector<driver::DrawnFunction> functions =
      driver::DrawModel(arguments.model(), selection,
                        {.fold = SessionOptionsOf(arguments).fold, .dump = driver::IrDump()})
          .value();
  const auto write = [&](OStream& json) {
    json.attribute("model", JsonText(arguments.model()));
    json.attribute("signature", JsonText(selection.signature));
    WriteObjects(json, "functions", functions, WriteFunction);
    json.attribute("noProfile", JsonText(measured.status().message()));
    json.attribute("runs", measured.ok() ? measured->runs : 0);
    WriteObjects(json, "kernels", measured.ok() ? measured->kernels : std::vector<KernelCost>(),
                 WriteKernel);
  };
  return std::string(kTemplate).replace(kTemplate.find(kDataMarker), kDataMarker.size(),
                                        WithoutMarkup(JsonObject(write, /*indent=*/0)));
}

}  // namespace weir::cli
