// Collects what each kernel of a run costs.

#ifndef WEIR_TOOLS_CLI_PROFILE_H_
#define WEIR_TOOLS_CLI_PROFILE_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/core/run_context.h"

namespace weir::cli {

// Sums over every call of one kernel.
struct KernelCost {
  std::string kernel;
  std::string nodes;
  int64_t calls = 0;
  double seconds = 0;
  double flops = 0;
  double bytes = 0;
};

class Profile final : public Profiler {
 public:
  void Record(const ProfileEvent& event) override;

  // The costliest first.
  std::vector<KernelCost> Costs() const;

  // The first events, in the Trace Event format that Perfetto opens.
  std::string Trace() const;

 private:
  struct Span {
    const KernelCost* cost;
    Clock::time_point start;
    Clock::time_point end;
    int thread;
  };

  mutable std::mutex mutex_;
  Clock::time_point origin_ = Clock::now();
  std::map<std::pair<std::string, std::string>, KernelCost> costs_;
  std::map<std::thread::id, int> threads_;
  std::vector<Span> spans_;
};

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_PROFILE_H_
