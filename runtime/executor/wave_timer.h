// Learns whether a wave of independent kernels is worth spreading over threads.

#ifndef WEIR_RUNTIME_EXECUTOR_WAVE_TIMER_H_
#define WEIR_RUNTIME_EXECUTOR_WAVE_TIMER_H_

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <span>

namespace weir::executor {

// Threads share one without locking: a lost update only delays a verdict.
class WaveTimer {
 public:
  // Whether to time this run. The first two are timed, since the first is often slow, and then a
  // few more, since the inputs may grow.
  bool ShouldMeasure() {
    const uint32_t run = runs_.load(std::memory_order_relaxed);
    runs_.store(run + 1, std::memory_order_relaxed);
    return run == 0 || run % kRunsPerMeasurement == 1;
  }

  // Takes the time of each kernel. Side by side, all but the slowest could be hidden.
  void Record(std::span<const std::chrono::nanoseconds> times) {
    const auto total = std::accumulate(times.begin(), times.end(), std::chrono::nanoseconds(0));
    const auto saving = total - *std::max_element(times.begin(), times.end());
    const bool pays = saving > kCostOfWaking + kCostPerKernel * static_cast<int64_t>(times.size());
    pays_.store(pays, std::memory_order_relaxed);
  }

  bool pays() const { return pays_.load(std::memory_order_relaxed); }

 private:
  static constexpr uint32_t kRunsPerMeasurement = 64;
  static constexpr std::chrono::microseconds kCostOfWaking{50};
  static constexpr std::chrono::microseconds kCostPerKernel{1};

  std::atomic<uint32_t> runs_{0};
  std::atomic<bool> pays_{false};
};

}  // namespace weir::executor

#endif  // WEIR_RUNTIME_EXECUTOR_WAVE_TIMER_H_
