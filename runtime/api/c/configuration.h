// The settings and the reports that travel as protocol buffers. Errors are thrown as a Failure.

#ifndef WEIR_RUNTIME_API_C_CONFIGURATION_H_
#define WEIR_RUNTIME_API_C_CONFIGURATION_H_

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/graph.h"
#include "runtime/core/run_context.h"

namespace weir::c {

struct Configuration {
  // Takes a ConfigProto.
  static Configuration Parse(std::string_view bytes);

  int cpu_devices = 1;
  // Zero means the cores that the process may use.
  int threads = 0;
  bool soft_placement = false;
  // Zero means none.
  std::chrono::milliseconds timeout{0};
};

struct RunSettings {
  // Takes a RunOptions.
  static RunSettings Parse(std::string_view bytes);

  bool is_traced = false;
  bool reports_graph = false;
  std::chrono::milliseconds timeout{0};
};

// Gathers a RunMetadata. Safe for concurrent use.
class Trace : public Profiler {
 public:
  // Each node of a fused kernel gets the whole kernel's times.
  void Record(const ProfileEvent& event) override;
  void Record(const std::string& device, const ProfileEvent& event);

  void RecordGraph(const graph::Graph& graph);
  void RecordCall(const proto::Function& function);

  // The message, after which the trace is empty.
  std::string Take();

 private:
  struct Timing {
    std::string node;
    std::string kernel;
    Clock::time_point start;
    Clock::time_point end;
  };

  std::mutex mutex_;
  // By device.
  std::map<std::string, std::vector<Timing>> timings_;
  std::vector<std::string> graphs_;
  std::vector<std::string> function_graphs_;
};

}  // namespace weir::c

#endif  // WEIR_RUNTIME_API_C_CONFIGURATION_H_
