#include "runtime/api/cache/stop_flag.h"

#include <chrono>
#include <tuple>

#include "runtime/core/status.h"

namespace weir::cache {
namespace {

constexpr std::chrono::milliseconds kTimeBetweenLooks{2};

}  // namespace

StopFlag::StopFlag(const RunContext& context) : context_(context) {
  if (!context.deadline) return;
  // If the system has no thread to give, only cancellation counts.
  std::ignore = Capture([this] { watcher_ = std::thread(&StopFlag::Watch, this); });
}

StopFlag::~StopFlag() {
  if (!watcher_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  watcher_.join();
}

void StopFlag::Watch() {
  std::unique_lock lock(mutex_);
  while (Capture([this] { context_.ThrowIfStopped(); }).ok()) {
    if (finishing_.wait_for(lock, kTimeBetweenLooks, [this] { return finished_; })) return;
  }
  stopped_ = true;
}

std::unique_lock<std::timed_mutex> LockUnlessStopped(std::timed_mutex& mutex,
                                                     const RunContext& context) {
  while (!mutex.try_lock_for(kTimeBetweenLooks)) context.ThrowIfStopped();
  return {mutex, std::adopt_lock};
}

}  // namespace weir::cache
