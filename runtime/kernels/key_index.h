// Finds equal values: what tables, Unique and set operations are built on.

#ifndef WEIR_RUNTIME_KERNELS_KEY_INDEX_H_
#define WEIR_RUNTIME_KERNELS_KEY_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::kernels {

// The rows of a tensor as byte strings that are equal just when the rows are: so 0 equals -0, and
// NaN equals nothing else. The tensor's first `leading` axes number the rows.
class RowKeys {
 public:
  RowKeys(const Tensor& tensor, size_t leading);

  // Each element as a row of its own.
  explicit RowKeys(const Tensor& tensor) : RowKeys(tensor, tensor.rank()) {}

  int64_t size() const { return size_; }
  std::string_view operator[](int64_t row) const {
    if (strings_ != nullptr) return strings_[row];
    return {reinterpret_cast<const char*>(owner_.data()) + row * row_bytes_, row_bytes_};
  }

  // False for a row with a NaN, whose key means nothing.
  bool Comparable(int64_t row) const { return has_nan_.empty() || !has_nan_[row]; }

 private:
  Tensor owner_;
  int64_t size_;
  const std::string* strings_ = nullptr;
  size_t row_bytes_ = 0;
  std::vector<bool> has_nan_;
};

// Numbers distinct byte strings from 0, in the order in which they first come.
class KeyIndex {
 public:
  static constexpr int64_t kAbsent = -1;

  int64_t size() const { return static_cast<int64_t>(starts_.size()) - 1; }

  // The key's number, which is the earlier size() if it is new.
  int64_t Insert(std::string_view key);
  int64_t Find(std::string_view key) const;

 private:
  static constexpr size_t kFirstCapacity = 16;

  struct Slot {
    uint32_t hash = 0;
    int32_t number = kAbsent;
  };

  // The slot that holds the key, or else the free one where it belongs.
  size_t Probe(std::string_view key, uint32_t hash) const;
  void Grow();

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstCapacity);
  std::string bytes_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_KEY_INDEX_H_
