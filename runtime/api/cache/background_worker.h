// One thread for the work that no run should wait for.

#ifndef WEIR_RUNTIME_API_CACHE_BACKGROUND_WORKER_H_
#define WEIR_RUNTIME_API_CACHE_BACKGROUND_WORKER_H_

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace weir::cache {

// Does its jobs in order, on a thread that starts with the first. A job is only ever an
// improvement, so one that throws is simply dropped.
class BackgroundWorker {
 public:
  ~BackgroundWorker() { Stop(); }

  void Post(std::function<void()> job);

  // Returns once no job is waiting or under way.
  void Drain();

  // Drops the waiting jobs and any later ones, and waits for the one under way.
  void Stop();

  // Set by Stop, for long jobs to look at.
  const std::atomic<bool>& stopping() const { return stopping_; }

 private:
  void Serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  bool busy_ = false;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_BACKGROUND_WORKER_H_
