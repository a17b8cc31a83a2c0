// Threads, waiting, the clock, and the guards of static variables.

#include <linux/futex.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <ctime>
#include <thread>

#include "runtime/aot/portable/architecture.h"

namespace {

std::chrono::nanoseconds ReadClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

namespace std {

thread::_State::~_State() = default;

void thread::_M_start_thread(_State_ptr state, void (* /*keeps_pthread_linked*/)()) {
  const auto run = [](void* given) -> void* {
    _State_ptr(static_cast<_State*>(given))->_M_run();
    return nullptr;
  };
  if (const int error = pthread_create(&_M_id._M_thread, nullptr, run, state.get())) {
    __throw_system_error(error);
  }
  std::ignore = state.release();
}

void thread::join() {
  if (const int error = pthread_join(_M_id._M_thread, nullptr)) __throw_system_error(error);
  _M_id = id();
}

unsigned thread::hardware_concurrency() noexcept { return sysconf(_SC_NPROCESSORS_ONLN); }

chrono::steady_clock::time_point chrono::steady_clock::now() noexcept {
  return time_point(ReadClock(CLOCK_MONOTONIC));
}

chrono::system_clock::time_point chrono::system_clock::now() noexcept {
  return time_point(ReadClock(CLOCK_REALTIME));
}

condition_variable::condition_variable() noexcept = default;
condition_variable::~condition_variable() noexcept = default;
void condition_variable::wait(unique_lock<mutex>& lock) { _M_cond.wait(*lock.mutex()); }
void condition_variable::notify_one() noexcept { _M_cond.notify_one(); }
void condition_variable::notify_all() noexcept { _M_cond.notify_all(); }

// These two serve atomics of 32 bits. Others would need _M_setup_proxy_wait, and so do not link.
__detail::__wait_result_type __detail::__wait_impl(const void* address, __wait_args_base& wait) {
  syscall(kWeirFutexSystemCall, address, int64_t{FUTEX_WAIT_PRIVATE},
          int64_t{static_cast<int32_t>(wait._M_old)}, nullptr);
  return {};
}

void __detail::__notify_impl(const void* address, bool all, const __wait_args_base& /*wait*/) {
  syscall(kWeirFutexSystemCall, address, int64_t{FUTEX_WAKE_PRIVATE}, int64_t{all ? INT_MAX : 1});
}

}  // namespace std

namespace __cxxabiv1 {

struct Guard {
  std::atomic<bool> is_done;
  std::atomic<bool> is_claimed;
};

extern "C" int __cxa_guard_acquire(Guard* guard) {
  while (!guard->is_done) {
    if (!guard->is_claimed.exchange(true)) return 1;
    std::this_thread::yield();
  }
  return 0;
}

extern "C" void __cxa_guard_release(Guard* guard) noexcept { guard->is_done = true; }

extern "C" void __cxa_guard_abort(Guard* guard) noexcept { guard->is_claimed = false; }

}  // namespace __cxxabiv1
