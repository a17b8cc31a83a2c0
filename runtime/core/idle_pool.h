// Keeps objects that are costly to make from one use to the next, without a lock.

#ifndef WEIR_RUNTIME_CORE_IDLE_POOL_H_
#define WEIR_RUNTIME_CORE_IDLE_POOL_H_

#include <array>
#include <atomic>
#include <memory>

namespace weir {

// Safe for concurrent use. Objects beyond its capacity are destroyed as they return.
template <typename T>
class IdlePool {
 public:
  IdlePool() = default;
  ~IdlePool() {
    for (std::atomic<T*>& slot : slots_) delete slot.load();
  }

  // An idle object, or else a new one made from `arguments`.
  template <typename... Arguments>
  std::unique_ptr<T> Borrow(const Arguments&... arguments) {
    for (std::atomic<T*>& slot : slots_) {
      if (slot.load(std::memory_order_relaxed) == nullptr) continue;
      if (T* idle = slot.exchange(nullptr)) return std::unique_ptr<T>(idle);
    }
    return std::make_unique<T>(arguments...);
  }

  void Return(std::unique_ptr<T> object) {
    T* returned = object.release();
    for (std::atomic<T*>& slot : slots_) {
      T* none = nullptr;
      if (slot.compare_exchange_strong(none, returned)) return;
    }
    delete returned;
  }

 private:
  static constexpr int kCapacity = 64;

  std::array<std::atomic<T*>, kCapacity> slots_{};
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_IDLE_POOL_H_
