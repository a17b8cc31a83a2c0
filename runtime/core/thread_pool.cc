#include "runtime/core/thread_pool.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "runtime/core/float_mode.h"
#include "runtime/core/system_file.h"

namespace weir {
namespace {

constexpr int64_t kChunksPerThread = 16;
constexpr std::chrono::microseconds kSpinTime{300};
constexpr int kSpinsPerYield = 256;

void Pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Spins for a while, yielding now and then in case the awaited thread needs this core.
template <typename Condition>
bool SpinUntil(const Condition& condition) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (true) {
    for (int spin = 0; spin < kSpinsPerYield; ++spin) {
      if (condition()) return true;
      Pause();
    }
    const auto now = std::chrono::steady_clock::now();
    if (!deadline) deadline = now + kSpinTime;
    if (now > *deadline) return false;
    std::this_thread::yield();
  }
}

// Takes the first chunk of a share, or the last.
std::optional<int64_t> TakeChunk(std::atomic<uint64_t>& share, bool from_front) {
  uint64_t chunks = share.load(std::memory_order_relaxed);
  while (true) {
    const uint32_t first = chunks >> 32;
    const auto end = static_cast<uint32_t>(chunks);
    if (first == end) return std::nullopt;
    const uint64_t rest = from_front ? chunks + (uint64_t{1} << 32) : chunks - 1;
    if (share.compare_exchange_weak(chunks, rest, std::memory_order_acquire)) {
      return from_front ? first : end - 1;
    }
  }
}

std::optional<int64_t> CgroupCores() {
  auto [quota, period] = ReadTwoNumbers("/sys/fs/cgroup/cpu.max");
  if (quota == 0) {
    quota = ReadTwoNumbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")[0];
    period = ReadTwoNumbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us")[0];
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
}

}  // namespace

int AvailableCores() {
  cpu_set_t allowed;
  const int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                            ? CPU_COUNT(&allowed)
                            : std::thread::hardware_concurrency();
  return static_cast<int>(std::max<int64_t>(1, std::min(cores, CgroupCores().value_or(cores))));
}

ThreadPool::ThreadPool(int threads)
    : size_(threads > 0 ? threads : AvailableCores()), shares_(size_) {
  try {
    for (int worker = 1; worker < size_; ++worker) {
      workers_.emplace_back([this, worker] { Serve(worker); });
    }
  } catch (const std::system_error&) {
    // The system has no more threads to give. The others take over their shares.
    workers_.shrink_to_fit();
  }
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++generation_;
  generation_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::Run(int64_t count, bool backwards, const void* body, Invoke invoke) {
  if (count <= 0) return;
  if (count == 1 || size_ == 1 || busy_.exchange(true, std::memory_order_acquire)) {
    return invoke(body, 0, count, 0);
  }

  const int64_t chunks = std::min(count, size_ * kChunksPerThread);
  loop_ = {body, invoke, count, chunks, GetFloatMode()};
  backwards_.store(backwards, std::memory_order_relaxed);
  unfinished_.store(chunks, std::memory_order_relaxed);
  for (int worker = 0; worker < size_; ++worker) {
    const uint64_t first = (chunks * worker + size_ - 1) / size_;
    const uint64_t end = (chunks * (worker + 1) + size_ - 1) / size_;
    shares_[worker].chunks.store(first << 32 | end, std::memory_order_release);
  }
  ++generation_;
  if (sleepers_ > 0) generation_.notify_all();

  Work(0);
  while (!SpinUntil([this] { return unfinished_.load(std::memory_order_acquire) == 0; })) {
    std::this_thread::yield();
  }
  busy_.store(false, std::memory_order_release);
}

void ThreadPool::Work(int worker) {
  // Holding an uncounted chunk keeps the loop, and so `loop_`, from being replaced.
  int64_t finished = 0;
  for (int distance = 0; distance < size_; ++distance) {
    Share& share = shares_[(worker + distance) % size_];
    // Others' shares are taken from the end that their owners reach last.
    const bool first = (distance == 0) != backwards_.load(std::memory_order_relaxed);
    while (std::optional<int64_t> chunk = TakeChunk(share.chunks, first)) {
      if (finished++ == 0 && GetFloatMode() != loop_.float_mode) SetFloatMode(loop_.float_mode);
      loop_.invoke(loop_.body, loop_.count * *chunk / loop_.chunks,
                   loop_.count * (*chunk + 1) / loop_.chunks, worker);
    }
  }
  if (finished > 0) unfinished_.fetch_sub(finished, std::memory_order_release);
}

void ThreadPool::Serve(int worker) {
  for (uint32_t seen = 0; !stopping_; Work(worker)) {
    if (!SpinUntil([&] { return generation_.load(std::memory_order_acquire) != seen; })) {
      ++sleepers_;
      generation_.wait(seen);
      --sleepers_;
    }
    seen = generation_;
  }
}

}  // namespace weir
