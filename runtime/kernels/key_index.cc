#include "runtime/kernels/key_index.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/core/text.h"
#include "runtime/kernels/dims.h"

namespace weir::kernels {
namespace {

uint32_t Hash(std::string_view key) {
  if (key.size() != sizeof(uint64_t)) return std::hash<std::string_view>()(key);

  // Most keys are int64 ids. The product's high half depends on all of the folded word.
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t word = 0;
  std::memcpy(&word, key.data(), sizeof(word));
  return ((word ^ (word >> 32)) * kGoldenRatio) >> 32;
}

// One string for each row, with every part's length in front of it.
Tensor JoinRows(const Tensor& strings, int64_t rows, int64_t row_size) {
  Tensor joined(DType::kString, {rows});
  const std::string* part = strings.values<std::string>().data();
  for (std::string& row : joined.mutable_values<std::string>()) {
    for (int64_t i = 0; i < row_size; ++i, ++part) row += StrCat(part->size(), ":", *part);
  }
  return joined;
}

}  // namespace

RowKeys::RowKeys(const Tensor& tensor, size_t leading)
    : owner_(tensor), size_(ElementCount(Leading(tensor.shape(), leading))) {
  int64_t row_size = RowSize(tensor, leading);
  if (tensor.dtype() == DType::kString) {
    if (row_size != 1) owner_ = JoinRows(tensor, size_, row_size);
    strings_ = owner_.values<std::string>().data();
    return;
  }

  Require(IsPlainData(tensor.dtype()), "cannot compare elements of ", tensor);
  if (IsComplex(tensor.dtype())) {
    owner_ = tensor.Reinterpreted(ComponentType(tensor.dtype()), {tensor.size(), 2});
    row_size *= 2;
  }
  if (IsFloat(owner_.dtype()) && owner_.size() > 0) {
    std::vector<double> values = owner_.ToDoubles();
    has_nan_.resize(size_);
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) has_nan_[i / row_size] = true;
      if (values[i] == 0) values[i] = 0;  // Drops the sign.
    }
    owner_ = Tensor::Vector(values);
  }
  row_bytes_ = row_size * SizeOf(owner_.dtype());
}

size_t KeyIndex::Probe(std::string_view key, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot slot = slots_[at];
    if (slot.number == kAbsent) return at;
    if (slot.hash != hash) continue;
    const size_t start = starts_[slot.number];
    if (key == std::string_view(bytes_.data() + start, starts_[slot.number + 1] - start)) return at;
  }
}

int64_t KeyIndex::Find(std::string_view key) const { return slots_[Probe(key, Hash(key))].number; }

int64_t KeyIndex::Insert(std::string_view key) {
  const uint32_t hash = Hash(key);
  Slot& slot = slots_[Probe(key, hash)];
  if (slot.number != kAbsent) return slot.number;

  const int64_t number = size();
  Require(number < std::numeric_limits<int32_t>::max(), "there are too many distinct keys");
  bytes_ += key;
  starts_.push_back(bytes_.size());
  slot = {hash, static_cast<int32_t>(number)};
  if (2 * starts_.size() > slots_.size()) Grow();
  return number;
}

void KeyIndex::Grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(4 * slots_.size()));
  const size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.number == kAbsent) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].number != kAbsent) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

}  // namespace weir::kernels
