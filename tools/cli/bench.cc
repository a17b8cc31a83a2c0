// weir bench

#include <algorithm>
#include <cmath>
#include <vector>

#include "compiler/formats/files/output_file.h"
#include "runtime/core/peak_memory.h"
#include "tools/cli/call.h"
#include "tools/cli/command.h"
#include "tools/cli/job.h"
#include "tools/cli/json.h"
#include "tools/cli/machine_peak.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/profile.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kSeconds = {"--seconds", "S", "how long to time it (default: 2)"};
constexpr Flag kProfile = {"--profile", "", "then list each kernel's share of the time"};
constexpr Flag kTrace = {"--trace", "FILE", "then write a trace that Perfetto opens"};
constexpr Flag kFlags[] = {kSeconds, kProfile, kTrace, kJson};

constexpr double kDefaultSeconds = 2;
constexpr double kWarmUpShare = 0.1;
constexpr double kProfileShare = 0.25;
constexpr size_t kMostRuns = 1'000'000;
constexpr size_t kLongestNodeList = 100;
constexpr double kGiga = 1e9;

struct Report {
  double load_ms = 0;
  double first_run_ms = 0;
  // Sorted.
  std::vector<double> times_ms;
  double peak_rss_mb = 0;
  SessionStatistics statistics;
  // In one run.
  int64_t bytes_sent = 0;
  int64_t messages_sent = 0;
  std::vector<KernelCost> kernels;
  double profiled_runs = 0;
  MachinePeak peak;

  double Percentile(double share) const {
    return times_ms[std::lround(share * static_cast<double>(times_ms.size() - 1))];
  }
};

double Milliseconds(Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

// Runs at least once, and on every rank as often as on the first.
std::vector<double> TimeRuns(Call& call, double seconds, Profiler* profiler = nullptr) {
  std::vector<double> times_ms;
  const Clock::time_point stop = Clock::now() + FromSeconds(seconds);
  Clock::time_point end;
  do {
    const Clock::time_point start = Clock::now();
    call.Run(profiler);
    end = Clock::now();
    times_ms.push_back(Milliseconds(end - start));
  } while (call.Agree(end < stop && times_ms.size() < kMostRuns));
  return times_ms;
}

Report Measure(Call& call, double seconds) {
  const ProgressBar bar("Timing");
  Report report;
  report.load_ms = Milliseconds(call.load_time());
  report.first_run_ms = TimeRuns(call, 0).front();
  TimeRuns(call, seconds * kWarmUpShare);
  call.session().WaitForCompilations();
  const SessionStatistics before = call.session().statistics();
  call.Run();
  report.bytes_sent = call.session().statistics().bytes_sent - before.bytes_sent;
  report.messages_sent = call.session().statistics().messages_sent - before.messages_sent;

  report.times_ms = TimeRuns(call, seconds);
  std::ranges::sort(report.times_ms);
  report.peak_rss_mb = PeakResidentMegabytes();
  report.statistics = call.session().statistics();
  return report;
}

// In billions a second.
double Rate(double amount, const KernelCost& cost) {
  return cost.seconds > 0 ? amount / cost.seconds / kGiga : 0;
}

// How near a kernel comes to whichever limit it is nearer: arithmetic or bandwidth.
double ShareOfPeak(const KernelCost& cost, const MachinePeak& peak) {
  return kGiga * std::max(Rate(cost.flops, cost) / peak.flops, Rate(cost.bytes, cost) / peak.bytes);
}

void PrintKernels(const Report& report) {
  double total = 0;
  for (const KernelCost& cost : report.kernels) total += cost.seconds;
  Table table;
  table.Add({"share", "ms/run", "calls", "GFLOP/s", "GB/s", "of peak", "kernel", "nodes"});
  for (const KernelCost& cost : report.kernels) {
    const auto rate = [&](double amount) {
      return amount > 0 ? Fixed(Rate(amount, cost), 1) : "-";
    };
    table.Add({Fixed(100 * cost.seconds / total, 1) + "%",
               Fixed(1000 * cost.seconds / report.profiled_runs, 3),
               Fixed(static_cast<double>(cost.calls) / report.profiled_runs, 0), rate(cost.flops),
               rate(cost.bytes),
               cost.bytes > 0 ? Fixed(100 * ShareOfPeak(cost, report.peak), 0) + "%" : "-",
               cost.kernel,
               cost.nodes.substr(0, kLongestNodeList) +
                   (cost.nodes.size() > kLongestNodeList ? "..." : "")});
  }
  Print("\n", table.Format(/*indent=*/0), "\nmeasured peak: ", Fixed(report.peak.flops / kGiga, 1),
        " GFLOP/s, and ", Fixed(report.peak.bytes / kGiga, 1), " GB/s from L2\n");
}

void PrintReport(const Report& report) {
  Table table;
  table.Add({"load", Fixed(report.load_ms, 1) + " ms",
             report.statistics.warm_start ? "from the cache" : ""});
  table.Add({"first run", Fixed(report.first_run_ms, 1) + " ms"});
  table.Add({"median", Fixed(report.Percentile(0.5), 3) + " ms",
             StrCat("of ", report.times_ms.size(), " runs")});
  table.Add({"90th percentile", Fixed(report.Percentile(0.9), 3) + " ms"});
  table.Add({"peak memory", Fixed(report.peak_rss_mb, 0) + " MB"});
  if (report.messages_sent > 0) {
    table.Add({"sent per run", StrCat(report.bytes_sent, " bytes"),
               StrCat("in ", report.messages_sent, " messages")});
  }
  Print(table.Format(/*indent=*/0));
  if (!report.kernels.empty()) PrintKernels(report);
}

void WriteKernel(const KernelCost& cost, double runs, llvm::json::OStream& json) {
  json.attribute("kernel", JsonText(cost.kernel));
  json.attribute("nodes", JsonText(cost.nodes));
  json.attribute("calls", static_cast<double>(cost.calls) / runs);
  json.attribute("ms", 1000 * cost.seconds / runs);
  json.attribute("gflops", Rate(cost.flops, cost));
  json.attribute("gbps", Rate(cost.bytes, cost));
}

void WriteReport(const Report& report, llvm::json::OStream& json) {
  json.attribute("load_ms", report.load_ms);
  json.attribute("first_run_ms", report.first_run_ms);
  json.attribute("median_ms", report.Percentile(0.5));
  json.attribute("p90_ms", report.Percentile(0.9));
  json.attribute("runs", std::ssize(report.times_ms));
  json.attribute("peak_rss_mb", report.peak_rss_mb);
  json.attribute("compilations", report.statistics.compilations);
  json.attribute("generic_compilations", report.statistics.generic_compilations);
  json.attribute("interpretations", report.statistics.interpretations);
  json.attribute("warm_start", report.statistics.warm_start);
  json.attribute("bytes_sent", report.bytes_sent);
  json.attribute("messages_sent", report.messages_sent);
  if (report.kernels.empty()) return;
  json.attribute("peak_gflops", report.peak.flops / kGiga);
  json.attribute("peak_gbps", report.peak.bytes / kGiga);
  json.attributeArray("kernels", [&] {
    for (const KernelCost& cost : report.kernels) {
      json.object([&] { WriteKernel(cost, report.profiled_runs, json); });
    }
  });
}

void Bench(const Arguments& arguments, collectives::Job& job) {
  const double seconds = arguments.Seconds(kSeconds).value_or(kDefaultSeconds);
  Call call(arguments, {.job = &job});
  Report report = Measure(call, seconds);

  // Profiled runs come last, since recording slows them.
  if (arguments.Has(kProfile) || arguments.Has(kTrace)) {
    Profile profile;
    report.profiled_runs =
        static_cast<double>(TimeRuns(call, seconds * kProfileShare, &profile).size());
    if (arguments.Has(kProfile)) {
      report.kernels = profile.Costs();
      report.peak = MeasureMachinePeak(SessionOptionsOf(arguments).threads);
    }
    if (arguments.Has(kTrace) && job.rank() == 0) {
      formats::WriteFile(arguments.Text(kTrace), profile.Trace());
    }
  }
  job.Finish();
  if (job.rank() != 0) return;

  if (!arguments.Has(kJson)) return PrintReport(report);
  Print(JsonObject([&](llvm::json::OStream& json) { WriteReport(report, json); }));
}

}  // namespace

Command BenchCommand() {
  return {
      .name = "bench",
      .summary = "time a model's runs, from inputs to outputs",
      .synopsis = "MODEL [SELECTION] INPUTS [--seconds S] [--profile] [--json]",
      .examples =
          "  weir bench saved_model/ --random-inputs --threads 1\n"
          "  weir bench saved_model/ --random-inputs --shape image=8x224x224x3 --profile\n"
          "  weir bench frozen.pb --fetch logits --inputs in.npz --trace trace.json\n",
      .flags = {SelectionFlags(), InputFlags(), {"Timing", kFlags}, EngineFlags(), DeviceFlags()},
      .run = AsRank<Bench>,
  };
}

}  // namespace weir::cli
