// Spreads the tasks of one loop at a time over persistent threads.

#ifndef WEIR_RUNTIME_CORE_THREAD_POOL_H_
#define WEIR_RUNTIME_CORE_THREAD_POOL_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "runtime/core/memory.h"

namespace weir {

// The cores that this process may use, given its affinity and its cgroup's quota.
int AvailableCores();

// Each thread starts on its own contiguous share of a loop, so that consecutive
// loops find their data in its cache, and then takes over what others have not
// begun. The caller works too, and never waits for a thread that has no task in
// hand, so a descheduled worker costs little. Idle workers spin briefly, then sleep.
//
// Running a loop neither allocates nor locks. Any thread may call: if the pool
// is busy, as in a nested call, the caller runs the whole loop as worker 0.
class ThreadPool {
 public:
  // `threads` counts the caller; 0 means AvailableCores().
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int size() const { return size_; }

  // Calls body(begin, end, worker) on ranges that cover [0, count) once, with
  // the caller's floating-point mode. `worker` is below size(), and differs
  // between concurrent calls of one loop. `body` must not throw. Going `backwards`,
  // each thread has the same share but starts from its other end.
  template <typename Body>
  void ParallelFor(int64_t count, const Body& body, bool backwards = false) {
    Run(count, backwards, &body, [](const void* erased, int64_t begin, int64_t end, int worker) {
      (*static_cast<const Body*>(erased))(begin, end, worker);
    });
  }

 private:
  using Invoke = void (*)(const void* body, int64_t begin, int64_t end, int worker);

  // The chunks of a thread's share that nobody has taken: first and end, in 32 bits each.
  struct alignas(kCacheLineBytes) Share {
    std::atomic<uint64_t> chunks{0};
  };

  struct Loop {
    const void* body;
    Invoke invoke;
    int64_t count;
    int64_t chunks;
    uint64_t float_mode;
  };

  void Run(int64_t count, bool backwards, const void* body, Invoke invoke);
  void Work(int worker);
  void Serve(int worker);

  int size_;
  std::vector<Share> shares_;
  std::vector<std::thread> workers_;
  std::atomic<bool> stopping_{false};
  alignas(kCacheLineBytes) std::atomic<bool> busy_{false};
  alignas(kCacheLineBytes) std::atomic<uint32_t> generation_{0};
  std::atomic<bool> backwards_{false};
  Loop loop_{};
  std::atomic<int> sleepers_{0};
  alignas(kCacheLineBytes) std::atomic<int64_t> unfinished_{0};
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_THREAD_POOL_H_
