#include "runtime/kernels/text/example_reader.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/key_index.h"
#include "runtime/kernels/text/wire_format.h"

namespace weir::kernels {
namespace {

// The first field of a message is the only one of Features, FeatureList and the lists of values.
constexpr uint64_t kFirstField = 1;
constexpr uint64_t kMapValueField = 2;

// The dtype of the list in each field of a Feature.
constexpr std::array<DType, 4> kListTypes = {DType::kInvalid, DType::kString, DType::kFloat32,
                                             DType::kInt64};

}  // namespace

void FeatureRows::Append(std::string_view feature) {
  has_list_.push_back(!feature.empty());
  while (!feature.empty()) {
    const WireField list = TakeField(feature);
    RequireWellFormed(list.type == WireType::kDelimited && list.number < kListTypes.size());
    Require(kListTypes[list.number] == dtype_, "feature '", key_, "' holds ",
            kListTypes[list.number], ", not ", dtype_);
    AppendList(list.bytes);
  }
  splits_.push_back(std::ssize(floats_) + std::ssize(integers_) + std::ssize(strings_));
}

void FeatureRows::AppendList(std::string_view list) {
  while (!list.empty()) {
    auto [number, type, bytes] = TakeField(list);
    if (number != kFirstField) continue;
    if (dtype_ == DType::kString) {
      RequireWellFormed(type == WireType::kDelimited);
      strings_.push_back(bytes);
    } else if (dtype_ == DType::kInt64) {
      RequireWellFormed(type == WireType::kDelimited || type == WireType::kVarint);
      while (!bytes.empty()) integers_.push_back(static_cast<int64_t>(TakeVarint(bytes)));
    } else {
      RequireWellFormed((type == WireType::kDelimited || type == WireType::kFixed32) &&
                        bytes.size() % sizeof(float) == 0);
      const size_t first = floats_.size();
      floats_.resize(first + bytes.size() / sizeof(float));
      bytes.copy(reinterpret_cast<char*>(floats_.data() + first), bytes.size());
    }
  }
}

Tensor FeatureRows::Values() const {
  if (dtype_ == DType::kFloat32) return Tensor::Vector(floats_);
  if (dtype_ == DType::kInt64) return Tensor::Vector(integers_);
  Tensor values(DType::kString, {std::ssize(strings_)});
  std::copy(strings_.begin(), strings_.end(), values.mutable_values<std::string>().begin());
  return values;
}

void FindEntries(std::string_view record, ExampleMap map, const KeyIndex& keys,
                 std::vector<std::optional<std::string_view>>& entries) {
  entries.assign(keys.size(), std::nullopt);
  const auto read_entry = [&](std::string_view entry) {
    std::string_view key;
    std::string_view value;
    while (!entry.empty()) {
      const WireField field = TakeField(entry);
      if (field.number == kFirstField) key = field.bytes;
      if (field.number == kMapValueField) value = field.bytes;
    }
    if (const int64_t number = keys.Find(key); number != KeyIndex::kAbsent) entries[number] = value;
  };
  ForEachDelimited(record, static_cast<uint64_t>(map), [&](std::string_view contents) {
    ForEachDelimited(contents, kFirstField, read_entry);
  });
}

void AppendFeatureList(std::string_view list, FeatureRows& rows) {
  ForEachDelimited(list, kFirstField, [&](std::string_view feature) { rows.Append(feature); });
}

}  // namespace weir::kernels
