#include "compiler/formats/checkpoint/checkpoint.h"

#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "compiler/formats/checkpoint/crc32c.h"
#include "compiler/formats/checkpoint/slices.h"
#include "compiler/formats/files/byte_cursor.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/foreign_files.h"
#include "compiler/formats/proto/checkpoint.pb.h"
#include "compiler/formats/proto/tensors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace weir::formats {
namespace {

constexpr std::string_view kIndexSuffix = ".index";
// Their names have five digits.
constexpr int32_t kMostShards = 99999;

void RequireChecksum(uint32_t crc, uint32_t stored) {
  if (MaskCrc(crc) != stored)
    FailWith(StatusCode::kDataLoss, "it is damaged: its checksum is wrong");
}

// The layout is every length as a varint, a checksum of those, then every string.
Tensor DecodeStrings(std::string_view bytes, const Dims& shape, uint32_t stored_crc) {
  ByteCursor cursor(bytes);
  std::vector<uint64_t> lengths;
  uint32_t crc = 0;
  for (int64_t left = ElementCount(shape); left > 0; --left) {
    crc = Crc32cOfLength(lengths.emplace_back(cursor.Varint()), crc);
  }
  RequireChecksum(Crc32c(cursor.rest(), crc), stored_crc);
  RequireChecksum(crc, cursor.Fixed<uint32_t>());

  Tensor tensor(DType::kString, shape);
  auto length = lengths.begin();
  for (std::string& text : tensor.mutable_values<std::string>()) text = cursor.Take(*length++);
  return tensor;
}

Slice ToSlice(const proto::BundleEntry::Slice& saved) {
  Slice slice;
  for (const auto& extent : saved.extent()) {
    slice.push_back({extent.start(), extent.has_length() ? extent.length() : SliceExtent::kWhole});
  }
  return slice;
}

// Of a larger file, a process may need only a shard. So checking it leaves none of it in memory.
constexpr size_t kLargestResidentFile = size_t{256} << 20;

uint32_t Crc32cOfMapping(std::string_view bytes) {
  constexpr size_t kResidentBytes = size_t{8} << 20;
  uint32_t crc = 0;
  for (size_t offset = 0; offset < bytes.size(); offset += kResidentBytes) {
    const std::string_view part = bytes.substr(offset, kResidentBytes);
    crc = Crc32c(part, crc);
    const size_t into_page = reinterpret_cast<uintptr_t>(part.data()) % sysconf(_SC_PAGESIZE);
    madvise(const_cast<char*>(part.data() - into_page), into_page + part.size(), MADV_DONTNEED);
  }
  return crc;
}

}  // namespace

std::string FindCheckpoint(const std::string& path) {
  if (llvm::sys::fs::is_directory(path) && !llvm::sys::fs::exists(IndexPath(path))) {
    return path + "/variables/variables";
  }
  const bool is_index = path.ends_with(kIndexSuffix) && !llvm::sys::fs::exists(IndexPath(path));
  return path.substr(0, path.size() - (is_index ? kIndexSuffix.size() : 0));
}

std::string IndexPath(std::string_view prefix) { return StrCat(prefix, kIndexSuffix); }

std::string ShardPath(std::string_view prefix, int32_t shard, int32_t shard_count) {
  return llvm::formatv("{0}.data-{1,0+5}-of-{2,0+5}", prefix, shard, shard_count);
}

Checkpoint::Checkpoint(std::string prefix) : prefix_(std::move(prefix)) {
  const std::string path = IndexPath(prefix_);
  const auto file = MappedFile::Open(path);
  WithContext(path, [&] {
    RefusePlaceholderFile(file->contents());
    index_ = ReadSortedTable(file->contents());
    proto::BundleHeader header;
    Require(header.ParseFromString(index_[""]) && header.num_shards() > 0, "it has no header");
    Require(header.num_shards() <= kMostShards, "it claims ", header.num_shards(), " shards");
    if (header.big_endian()) Unsupported("it was saved on a big-endian machine");
    shard_count_ = header.num_shards();
  });
}

std::vector<std::string> Checkpoint::Keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, entry] : index_) {
    // The header's key is empty, and those of slices start with a NUL.
    if (!key.empty() && key[0] != '\0') keys.push_back(key);
  }
  return keys;
}

Tensor Checkpoint::Read(std::string_view key, std::string_view slice) {
  return WithContext(StrCat("tensor '", key, "'"), [&] {
    const proto::BundleEntry entry = FindEntry(key);
    if (entry.slices().empty() && slice.empty()) return ReadEntry(entry);

    std::vector<SavedSlice> parts;
    const Dims shape = DimsOf(entry.shape());
    if (entry.slices().empty()) {
      parts.push_back({Slice(shape.size()), [&] { return ReadEntry(entry); }});
    }
    for (const proto::BundleEntry::Slice& saved : entry.slices()) {
      const Slice part = ToSlice(saved);
      parts.push_back(
          {part, [this, key, part] { return ReadEntry(FindEntry(SliceKey(key, part))); }});
    }
    return AssembleSlice(ToDType(entry.dtype()), shape, ParseSlice(slice, shape), parts);
  });
}

proto::BundleEntry Checkpoint::FindEntry(std::string_view key) const {
  const auto found = index_.find(key);
  Require(found != index_.end(), prefix_,
          ".index does not list it; is this the checkpoint of another model?");
  proto::BundleEntry entry;
  Require(entry.ParseFromString(found->second), prefix_, ".index: its entry is damaged");
  return entry;
}

Tensor Checkpoint::ReadEntry(const proto::BundleEntry& entry) {
  const std::string path = ShardPath(prefix_, entry.shard_id(), shard_count_);
  std::shared_ptr<const MappedFile>& shard = shards_[entry.shard_id()];
  if (!shard) shard = MappedFile::Open(path);

  return WithContext(path, [&] {
    if (!shard->contents().empty()) RefusePlaceholderFile(shard->contents());
    const std::string_view bytes = ByteCursor(shard->contents(), entry.offset()).Take(entry.size());
    const DType dtype = ToDType(entry.dtype());
    const Dims shape = DimsOf(entry.shape());
    if (dtype == DType::kString) return DecodeStrings(bytes, shape, entry.crc32c());

    if (!IsPlainData(dtype)) Unsupported("saved ", dtype, " tensors are not supported");
    const bool is_large_mapping =
        shard->contents().size() > kLargestResidentFile && std::filesystem::is_regular_file(path);
    RequireChecksum(is_large_mapping ? Crc32cOfMapping(bytes) : Crc32c(bytes), entry.crc32c());
    return ViewBytes(dtype, shape, bytes, shard);
  });
}

}  // namespace weir::formats
