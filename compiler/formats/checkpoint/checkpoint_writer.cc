#include "compiler/formats/checkpoint/checkpoint_writer.h"

#include <unistd.h>

#include <cstdint>
#include <string_view>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/checkpoint/crc32c.h"
#include "compiler/formats/checkpoint/sorted_table.h"
#include "compiler/formats/files/output_file.h"
#include "compiler/formats/proto/checkpoint.pb.h"
#include "compiler/formats/proto/tensors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"
#include "runtime/core/memory.h"

namespace weir::formats {
namespace {

constexpr int kBundleVersion = 1;

// These return the checksum.

uint32_t WriteNumbers(const Tensor& tensor, OutputFile& file) {
  const std::string_view bytes(reinterpret_cast<const char*>(tensor.data()), tensor.byte_size());
  file.Write(bytes);
  return Crc32c(bytes);
}

// Every length as a varint, a checksum of those, then every string.
uint32_t WriteStrings(const Tensor& tensor, OutputFile& file) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  uint32_t crc = 0;
  for (const std::string& text : tensor.values<std::string>()) {
    llvm::encodeULEB128(text.size(), stream);
    crc = Crc32cOfLength(text.size(), crc);
  }

  const size_t lengths_end = bytes.size();
  const uint32_t stored = MaskCrc(crc);
  stream.write(reinterpret_cast<const char*>(&stored), sizeof(stored));
  for (const std::string& text : tensor.values<std::string>()) stream << text;
  file.Write(bytes);
  return Crc32c(std::string_view(bytes).substr(lengths_end), crc);
}

// Returns the entries of the index.
SortedTable WriteShard(const std::string& path, const CheckpointTensors& tensors) {
  OutputFile file(path);
  SortedTable index;
  for (const auto& [key, tensor] : tensors) {
    Require(!key.empty() && key[0] != '\0', "a tensor to save needs a name");
    const bool is_text = tensor.dtype() == DType::kString;
    if (!is_text && !IsPlainData(tensor.dtype())) Unsupported("cannot save '", key, "': ", tensor);

    // Aligned, a tensor can be used where it is mapped.
    file.Write(std::string(-file.size() % kCacheLineBytes, '\0'));
    proto::BundleEntry entry;
    entry.set_dtype(ToDataType(tensor.dtype()));
    FillShape({tensor.shape()}, *entry.mutable_shape());
    entry.set_offset(static_cast<int64_t>(file.size()));
    entry.set_crc32c(MaskCrc(is_text ? WriteStrings(tensor, file) : WriteNumbers(tensor, file)));
    entry.set_size(static_cast<int64_t>(file.size()) - entry.offset());
    index.emplace(key, entry.SerializeAsString());
  }
  file.Commit();
  return index;
}

void WriteIndex(const std::string& prefix, SortedTable& index, int32_t shard_count) {
  proto::BundleHeader header;
  header.set_num_shards(shard_count);
  header.mutable_version()->set_producer(kBundleVersion);
  index[""] = header.SerializeAsString();
  WriteFile(IndexPath(prefix), EncodeSortedTable(index));
}

void RemoveShards(const std::string& prefix, int32_t count) {
  for (int32_t shard = 0; shard < count; ++shard) unlink(ShardPath(prefix, shard, count).c_str());
}

// Two files cannot be replaced at once. But a shard's name includes the number of shards, so the
// new data can stand beside the old until the index, in one step, turns to it.
void ReplaceOneShard(const std::string& prefix, const CheckpointTensors& tensors) {
  constexpr int32_t kBridgeCount = 2;
  const std::string bridge = ShardPath(prefix, 0, kBridgeCount);
  const std::string shard = ShardPath(prefix, 0, 1);
  unlink(bridge.c_str());
  SortedTable index = WriteShard(bridge, tensors);
  WriteIndex(prefix, index, kBridgeCount);

  RemoveShards(prefix, 1);
  // Without hard links it stays under the other name, which reads as well.
  if (link(bridge.c_str(), shard.c_str()) != 0) return;
  WriteIndex(prefix, index, 1);
  RemoveShards(prefix, kBridgeCount);
}

}  // namespace

void WriteCheckpoint(const std::string& prefix, const CheckpointTensors& tensors) {
  Require(!prefix.empty() && !prefix.ends_with('/'), "'", prefix,
          "' is no prefix for a checkpoint's files; end it with a name, as in 'saved/weights'");
  // Any error shows when the files are written.
  std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(prefix));

  const Result<int32_t> old_count = Capture([&] { return Checkpoint(prefix).shard_count(); });
  if (old_count.ok() && *old_count == 1) return ReplaceOneShard(prefix, tensors);

  SortedTable index = WriteShard(ShardPath(prefix, 0, 1), tensors);
  WriteIndex(prefix, index, 1);
  if (old_count.ok()) RemoveShards(prefix, *old_count);
}

void RemoveCheckpoint(const std::string& prefix) {
  const int32_t count = Checkpoint(prefix).shard_count();
  unlink(IndexPath(prefix).c_str());
  RemoveShards(prefix, count);
}

}  // namespace weir::formats
