// Which files a model's ops may read and write.

#ifndef WEIR_RUNTIME_KERNELS_FILE_ACCESS_H_
#define WEIR_RUNTIME_KERNELS_FILE_ACCESS_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::kernels {

// Reads and writes checkpoints, which takes more than the runtime itself links. Throws Failure.
class CheckpointFiles {
 public:
  virtual ~CheckpointFiles() = default;

  virtual std::vector<Tensor> Read(const std::string& prefix, const Tensor& keys,
                                   const Tensor& slices) const = 0;
  virtual void Write(const std::string& prefix, const Tensor& keys,
                     std::span<const Tensor> values) const = 0;
  // Moves the tensors of the `parts` into one checkpoint.
  virtual void Merge(const std::vector<std::string>& parts, const std::string& prefix) const = 0;
};

struct FileGrants {
  // True of a SavedModel. A lone file may lie among the user's own.
  bool owns_folder = true;
  // Absolute paths of the folders that the user allows, beyond the model's assets.
  std::vector<std::string> readable;
  std::vector<std::string> writable;
  // Must be set if there are any such folders.
  std::shared_ptr<const CheckpointFiles> checkpoints;
};

// Every member throws Failure with kPermissionDenied unless the path is allowed.
class FileAccess : public Object {
 public:
  enum class Purpose : uint8_t { kVocabulary, kOther };

  // Without this, the kernels that use `resources` may read their asset folder and nothing else.
  static void Grant(ResourceStore& resources, FileGrants grants);
  static std::shared_ptr<const FileAccess> Of(const KernelContext& context);

  explicit FileAccess(FileGrants grants) : grants_(std::move(grants)) {}

  // `path` is absolute, or relative to `asset_folder`.
  std::string Read(const std::string& asset_folder, const std::string& path, Purpose purpose) const;

  // These take a checkpoint's prefix, which is absolute or relative to the current folder, and give
  // the one to use.
  std::string ReadablePrefix(const std::string& prefix) const;
  std::string WritablePrefix(const std::string& prefix) const;

  // For prefixes that the above gave.
  const CheckpointFiles& checkpoints() const { return *grants_.checkpoints; }

 private:
  FileGrants grants_;
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_FILE_ACCESS_H_
