// Reads tensors from a TensorFlow checkpoint (a "tensor bundle").

#ifndef WEIR_COMPILER_FORMATS_CHECKPOINT_CHECKPOINT_H_
#define WEIR_COMPILER_FORMATS_CHECKPOINT_CHECKPOINT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/checkpoint/sorted_table.h"
#include "compiler/formats/files/mapped_file.h"
#include "runtime/core/tensor.h"

namespace weir::proto {
class BundleEntry;
}  // namespace weir::proto

namespace weir::formats {

// The prefix that a user means by `path`: a prefix, its .index file, or a SavedModel's folder.
std::string FindCheckpoint(const std::string& path);

std::string IndexPath(std::string_view prefix);
std::string ShardPath(std::string_view prefix, int32_t shard, int32_t shard_count);

// Errors are thrown as a Failure that names the file.
class Checkpoint {
 public:
  // Reads `prefix`.index. The `prefix`.data-* files are mapped when first needed.
  explicit Checkpoint(std::string prefix);

  std::vector<std::string> Keys() const;
  bool Has(std::string_view key) const { return !key.empty() && index_.contains(key); }
  int32_t shard_count() const { return shard_count_; }

  // The tensor saved as `key`, with its checksum verified. Numbers are a view of the mapped file.
  // `slice` picks a part of it, in the notation of RestoreV2: "10 4 0,5:-" is the first five rows
  // of a 10 x 4 matrix. The part may straddle those in which the tensor was saved.
  Tensor Read(std::string_view key, std::string_view slice = "");

 private:
  proto::BundleEntry FindEntry(std::string_view key) const;
  Tensor ReadEntry(const proto::BundleEntry& entry);

  std::string prefix_;
  SortedTable index_;
  int32_t shard_count_ = 0;
  std::map<int32_t, std::shared_ptr<const MappedFile>> shards_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_CHECKPOINT_CHECKPOINT_H_
