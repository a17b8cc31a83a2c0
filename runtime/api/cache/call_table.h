// A bounded table that any number of threads search without taking a lock.

#ifndef WEIR_RUNTIME_API_CACHE_CALL_TABLE_H_
#define WEIR_RUNTIME_API_CACHE_CALL_TABLE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

namespace weir::cache {

// A reader pins the slot that it uses by counting itself in. A writer changes only a slot that
// nobody has pinned, and never waits for one. Writers must take turns among themselves.
template <typename Entry, size_t kCapacity>
class CallTable {
  struct Slot {
    // Far below zero while a writer has the slot.
    std::atomic<int32_t> readers{0};
    std::shared_ptr<Entry> entry;
  };

  struct Unpin {
    void operator()(Slot* slot) const { slot->readers.fetch_sub(1, std::memory_order_release); }
  };

 public:
  // Keeps an entry alive, or is empty.
  class Pin {
   public:
    explicit operator bool() const { return slot_ != nullptr; }
    Entry& operator*() const { return *slot_->entry; }

   private:
    friend CallTable;
    std::unique_ptr<Slot, Unpin> slot_;
  };

  // The first entry under `hash` that `accepts` takes.
  template <typename Predicate>
  Pin Find(uint64_t hash, const Predicate& accepts) {
    const uint64_t tag = TagOf(hash);
    for (size_t index = 0; index < kCapacity; ++index) {
      if (tags_[index].load(std::memory_order_relaxed) != tag) continue;

      Slot& slot = slots_[index];
      const bool is_readable = slot.readers.fetch_add(1, std::memory_order_acquire) >= 0;
      Pin pin;
      pin.slot_.reset(&slot);
      if (is_readable && tags_[index].load(std::memory_order_relaxed) == tag && accepts(*pin)) {
        return pin;
      }
    }
    return {};
  }

  // Takes a vacant slot, or else each in turn. Does nothing if all are pinned.
  void Insert(uint64_t hash, const std::shared_ptr<Entry>& entry) {
    for (size_t index = 0; index < kCapacity; ++index) {
      if (IsVacant(index) && TryToStore(index, TagOf(hash), entry)) return;
    }
    for (size_t tries = 0; tries < kCapacity; ++tries) {
      if (TryToStore(next_victim_++ % kCapacity, TagOf(hash), entry)) return;
    }
  }

  // No later search finds the entries that `condemns` takes. One that is pinned is let go by a
  // later change of the table.
  template <typename Predicate>
  void RemoveIf(const Predicate& condemns) {
    for (size_t index = 0; index < kCapacity; ++index) {
      const std::shared_ptr<Entry>& entry = slots_[index].entry;
      if (entry == nullptr || !(IsVacant(index) || condemns(*entry))) continue;
      tags_[index].store(kVacant, std::memory_order_relaxed);
      TryToStore(index, kVacant, nullptr);
    }
  }

 private:
  static constexpr uint64_t kVacant = 0;
  static constexpr int32_t kWriting = std::numeric_limits<int32_t>::min() / 2;

  static uint64_t TagOf(uint64_t hash) { return hash | uint64_t{1} << 63; }

  bool IsVacant(size_t index) const {
    return tags_[index].load(std::memory_order_relaxed) == kVacant;
  }

  bool TryToStore(size_t index, uint64_t tag, std::shared_ptr<Entry> entry) {
    Slot& slot = slots_[index];
    int32_t nobody = 0;
    if (!slot.readers.compare_exchange_strong(nobody, kWriting, std::memory_order_acquire)) {
      return false;
    }
    slot.entry.swap(entry);
    tags_[index].store(tag, std::memory_order_relaxed);
    slot.readers.fetch_sub(kWriting, std::memory_order_release);
    return true;
  }

  std::array<std::atomic<uint64_t>, kCapacity> tags_{};
  std::array<Slot, kCapacity> slots_;
  size_t next_victim_ = 0;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_CALL_TABLE_H_
