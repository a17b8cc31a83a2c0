// What one run of a model may use, and what may stop it.

#ifndef WEIR_RUNTIME_CORE_RUN_CONTEXT_H_
#define WEIR_RUNTIME_CORE_RUN_CONTEXT_H_

#include <atomic>
#include <chrono>
#include <optional>
#include <string_view>

#include "runtime/core/status.h"

namespace weir {

class ThreadPool;

using Clock = std::chrono::steady_clock;

// One execution of a generated or host kernel. The views last for the call only.
struct ProfileEvent {
  std::string_view kernel;
  // The names of the graph nodes that it computes, separated by commas.
  std::string_view nodes;
  Clock::time_point start;
  Clock::time_point end;
  // The arithmetic that it does and the memory that it touches; 0 if unknown.
  double flops = 0;
  double bytes = 0;
};

class Profiler {
 public:
  virtual ~Profiler() = default;
  // May be called from several threads at once.
  virtual void Record(const ProfileEvent& event) = 0;
};

struct RunContext {
  // Throws a Failure if the run was cancelled or is past its deadline.
  void ThrowIfStopped() const {
    if (cancelled && cancelled->load(std::memory_order_relaxed)) {
      FailWith(StatusCode::kCancelled, "the run was cancelled");
    }
    if (deadline && Clock::now() > *deadline) {
      FailWith(StatusCode::kDeadlineExceeded, "the run passed its deadline");
    }
  }

  // Null runs everything on the calling thread.
  ThreadPool* pool = nullptr;
  Profiler* profiler = nullptr;
  const std::atomic<bool>* cancelled = nullptr;
  std::optional<Clock::time_point> deadline;
  // TensorFlow treats denormals as zero; StableHLO does not.
  bool flush_denormals = false;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_RUN_CONTEXT_H_
