#include "runtime/api/cache/background_worker.h"

#include <functional>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

#include "runtime/core/float_mode.h"
#include "runtime/core/status.h"

namespace weir::cache {

void BackgroundWorker::Post(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  const auto start = [this] { thread_ = std::thread(&BackgroundWorker::Serve, this); };
  // The system may have no more threads to give.
  if (!thread_.joinable() && !Capture(start).ok()) return;
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void BackgroundWorker::Drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty() && !busy_; });
}

void BackgroundWorker::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    jobs_.clear();
    changed_.notify_all();
  }
  if (thread_.joinable()) thread_.join();
}

void BackgroundWorker::Serve() {
  // A new thread has the floating-point mode of the run that started it.
  const ScopedFlushDenormals mode(false);
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;

    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    busy_ = true;
    lock.unlock();
    std::ignore = Capture(std::exchange(job, nullptr));
    lock.lock();
    busy_ = false;
    changed_.notify_all();
  }
}

}  // namespace weir::cache
