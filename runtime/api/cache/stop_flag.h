// Lets work that only looks at a flag end at a run's deadline too.

#ifndef WEIR_RUNTIME_API_CACHE_STOP_FLAG_H_
#define WEIR_RUNTIME_API_CACHE_STOP_FLAG_H_

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "runtime/core/run_context.h"

namespace weir::cache {

class StopFlag {
 public:
  // With a deadline, this takes a thread for as long as it exists.
  explicit StopFlag(const RunContext& context);
  StopFlag(const StopFlag&) = delete;
  StopFlag& operator=(const StopFlag&) = delete;
  ~StopFlag();

  // Set soon after the run is cancelled or passes its deadline. Null if it can do neither.
  const std::atomic<bool>* get() const {
    return watcher_.joinable() ? &stopped_ : context_.cancelled;
  }

 private:
  void Watch();

  const RunContext& context_;
  std::atomic<bool> stopped_{false};
  std::mutex mutex_;
  std::condition_variable finishing_;
  bool finished_ = false;
  std::thread watcher_;
};

// Waits for the lock, but throws a Failure if the run is stopped first.
std::unique_lock<std::timed_mutex> LockUnlessStopped(std::timed_mutex& mutex,
                                                     const RunContext& context);

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_STOP_FLAG_H_
