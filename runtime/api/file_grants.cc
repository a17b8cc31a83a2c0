#include "runtime/api/file_grants.h"

#include <unistd.h>

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/checkpoint/checkpoint_writer.h"

namespace weir {
namespace {

namespace fs = std::filesystem;

class TensorBundles final : public kernels::CheckpointFiles {
 public:
  std::vector<Tensor> Read(const std::string& prefix, const Tensor& keys,
                           const Tensor& slices) const override {
    formats::Checkpoint checkpoint(prefix);
    std::vector<Tensor> values;
    for (const std::string& key : keys.values<std::string>()) {
      values.push_back(checkpoint.Read(key, slices.values<std::string>()[values.size()]));
    }
    return values;
  }

  void Write(const std::string& prefix, const Tensor& keys,
             std::span<const Tensor> values) const override {
    formats::CheckpointTensors tensors;
    for (const std::string& key : keys.values<std::string>()) {
      Add(key, values[tensors.size()], tensors);
    }
    formats::WriteCheckpoint(prefix, tensors);
  }

  void Merge(const std::vector<std::string>& parts, const std::string& prefix) const override {
    formats::CheckpointTensors tensors;
    for (const std::string& part : parts) {
      formats::Checkpoint checkpoint(part);
      for (const std::string& key : checkpoint.Keys()) Add(key, checkpoint.Read(key), tensors);
    }
    formats::WriteCheckpoint(prefix, tensors);

    for (const std::string& part : parts) {
      if (part == prefix) continue;
      formats::RemoveCheckpoint(part);
      // Savers put the parts in a folder of their own, which goes once it is empty.
      const fs::path folder = fs::path(part).parent_path();
      if (folder.parent_path() == fs::path(prefix).parent_path()) rmdir(folder.c_str());
    }
  }

 private:
  static void Add(const std::string& key, const Tensor& value,
                  formats::CheckpointTensors& tensors) {
    Require(tensors.emplace(key, value).second, "two tensors are named '", key, "'");
  }
};

std::vector<std::string> RealFolders(const std::vector<std::string>& folders) {
  std::vector<std::string> real;
  for (const std::string& folder : folders) {
    std::error_code error;
    Require(fs::is_directory(folder, error), "cannot allow '", folder, "', which is no folder");
    real.push_back(fs::canonical(folder));
  }
  return real;
}

}  // namespace

kernels::FileGrants GrantsFor(const std::string& model_file, const SessionOptions& options) {
  return {.owns_folder = fs::path(model_file).stem() == "saved_model",
          .readable = RealFolders(options.readable_folders),
          .writable = RealFolders(options.writable_folders),
          .checkpoints = std::make_shared<TensorBundles>()};
}

}  // namespace weir
