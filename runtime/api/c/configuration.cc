#include "runtime/api/c/configuration.h"

#include <algorithm>
#include <utility>

#include "compiler/formats/proto/graph.pb.h"
#include "runtime/api/c/border.h"
#include "runtime/api/c/devices.h"
#include "runtime/api/c/messages.pb.h"
#include "tensorflow/c/c_api_experimental.h"

namespace weir::c {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::nanoseconds;

constexpr int kMostDevices = 1024;
constexpr int kMostThreads = 1024;
constexpr int kFullTrace = 3;

// A longer one would overflow the clock.
milliseconds TimeoutOf(int64_t count) {
  return std::clamp<milliseconds>(milliseconds(count), milliseconds(0), std::chrono::years(100));
}

void FillTimes(nanoseconds start, nanoseconds duration, proto::RunMetadata::NodeStats& stats) {
  stats.set_all_start_nanos(start.count());
  stats.set_op_end_rel_nanos(duration.count());
  stats.set_all_end_rel_nanos(duration.count());
  stats.set_all_start_micros(duration_cast<microseconds>(start).count());
  stats.set_op_end_rel_micros(std::chrono::ceil<microseconds>(duration).count());
  stats.set_all_end_rel_micros(stats.op_end_rel_micros());
}

}  // namespace

Configuration Configuration::Parse(std::string_view bytes) {
  proto::Config message;
  Require(message.ParseFromString(bytes), "Unparseable ConfigProto");
  Configuration configuration = {
      .threads = std::clamp(message.intra_op_parallelism_threads(), 0, kMostThreads),
      .soft_placement = message.allow_soft_placement(),
      .timeout = TimeoutOf(message.operation_timeout_in_ms())};
  for (const proto::Config::DeviceCount& count : message.device_count()) {
    if (count.key() == kCpu) configuration.cpu_devices = std::clamp(count.value(), 1, kMostDevices);
  }
  return configuration;
}

RunSettings RunSettings::Parse(std::string_view bytes) {
  proto::RunOptions message;
  Require(message.ParseFromString(bytes), "Unparseable RunOptions proto");
  return {.is_traced = message.trace_level() != 0,
          .reports_graph = message.output_partition_graphs(),
          .timeout = TimeoutOf(message.timeout_in_ms())};
}

void Trace::Record(const ProfileEvent& event) { Record(CpuName(0), event); }

void Trace::Record(const std::string& device, const ProfileEvent& event) {
  llvm::SmallVector<llvm::StringRef> nodes;
  llvm::StringRef(event.nodes.empty() ? event.kernel : event.nodes).split(nodes, ',');
  const std::scoped_lock lock(mutex_);
  for (const llvm::StringRef node : nodes) {
    timings_[device].push_back(
        {node.trim().str(), std::string(event.kernel), event.start, event.end});
  }
}

void Trace::RecordGraph(const graph::Graph& graph) {
  const auto graph_lock = graph.Lock();
  const std::scoped_lock lock(mutex_);
  graphs_.push_back(graph.Snapshot()->SerializeAsString());
}

void Trace::RecordCall(const proto::Function& function) {
  proto::Graph body;
  *body.mutable_node() = function.node_def();
  const std::scoped_lock lock(mutex_);
  function_graphs_.push_back(body.SerializeAsString());
}

std::string Trace::Take() {
  const std::scoped_lock lock(mutex_);
  const nanoseconds to_calendar =
      std::chrono::system_clock::now().time_since_epoch() - Clock::now().time_since_epoch();
  proto::RunMetadata message;
  for (const auto& [device, timings] : std::exchange(timings_, {})) {
    proto::RunMetadata::DeviceStats& device_stats = *message.mutable_step_stats()->add_dev_stats();
    device_stats.set_device(device);
    for (const Timing& timing : timings) {
      proto::RunMetadata::NodeStats& stats = *device_stats.add_node_stats();
      stats.set_node_name(timing.node);
      stats.set_timeline_label(StrCat(timing.node, " = ", timing.kernel, "()"));
      FillTimes(timing.start.time_since_epoch() + to_calendar, timing.end - timing.start, stats);
    }
  }
  for (const std::string& graph : std::exchange(graphs_, {})) message.add_partition_graphs(graph);
  for (const std::string& graph : std::exchange(function_graphs_, {})) {
    proto::RunMetadata::FunctionGraphs& graphs = *message.add_function_graphs();
    graphs.add_partition_graphs(graph);
    graphs.set_pre_optimization_graph(graph);
  }
  return message.SerializeAsString();
}

}  // namespace weir::c

TF_Buffer* TF_CreateConfig(unsigned char /*enable_xla*/, unsigned char /*allow_gpu_growth*/,
                           unsigned int num_cpu_devices) {
  weir::proto::Config message;
  weir::proto::Config::DeviceCount& count = *message.add_device_count();
  count.set_key(weir::c::kCpu);
  count.set_value(static_cast<int>(num_cpu_devices));
  return weir::c::NewBuffer(message.SerializeAsString());
}

TF_Buffer* TF_CreateRunOptions(unsigned char enable_full_trace) {
  weir::proto::RunOptions message;
  if (enable_full_trace) message.set_trace_level(weir::c::kFullTrace);
  return weir::c::NewBuffer(message.SerializeAsString());
}
