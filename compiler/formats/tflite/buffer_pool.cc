#include "compiler/formats/tflite/buffer_pool.h"

#include <cstring>
#include <limits>
#include <string>

#include "llvm/Support/xxhash.h"

namespace weir::tflite {
namespace {

// Their count, the offset of each and of the end, and then their bytes.
Tensor PackStrings(std::span<const std::string> strings) {
  std::vector<int32_t> header = {static_cast<int32_t>(strings.size())};
  size_t offset = (strings.size() + 2) * sizeof(int32_t);
  for (const std::string& text : strings) {
    header.push_back(static_cast<int32_t>(offset));
    offset += text.size();
  }
  Require(offset <= std::numeric_limits<int32_t>::max(), "a tensor has over 2 GiB of strings");
  header.push_back(static_cast<int32_t>(offset));

  Tensor packed(DType::kUInt8, {static_cast<int64_t>(offset)});
  std::memcpy(packed.mutable_data(), header.data(), header.size() * sizeof(int32_t));
  for (size_t i = 0; i < strings.size(); ++i) {
    std::memcpy(packed.mutable_data() + header[i + 1], strings[i].data(), strings[i].size());
  }
  return packed;
}

llvm::ArrayRef<uint8_t> BytesOf(const Tensor& tensor) {
  return {reinterpret_cast<const uint8_t*>(tensor.data()), static_cast<size_t>(tensor.byte_size())};
}

}  // namespace

uint32_t BufferPool::Add(const Tensor& tensor) {
  const Tensor plain =
      tensor.dtype() == DType::kString ? PackStrings(tensor.values<std::string>()) : tensor;
  if (plain.size() == 0) return kEmpty;

  const uint64_t hash = llvm::xxh3_64bits(BytesOf(plain));
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    if (BytesOf(buffers_[entry->second]) == BytesOf(plain)) return entry->second;
  }
  total_bytes_ += plain.byte_size();
  buffers_.push_back(plain);
  return by_hash_.emplace(hash, buffers_.size() - 1)->second;
}

}  // namespace weir::tflite
