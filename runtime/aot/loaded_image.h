// A library's code and weights, made ready for the CPU at hand. It holds no state of the model.

#ifndef WEIR_RUNTIME_AOT_LOADED_IMAGE_H_
#define WEIR_RUNTIME_AOT_LOADED_IMAGE_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/aot/contents.h"
#include "runtime/aot/image.h"
#include "runtime/compiled/executable.h"
#include "runtime/core/thread_pool.h"

namespace weir::aot {

// Safe for concurrent use. Errors are thrown as a Failure.
class LoadedImage {
 public:
  // Chooses the CPU of that name, or if it is empty the best that can run here. Packs the weights
  // of each cluster's first case; those of the rarer ones wait until they are needed.
  LoadedImage(const Contents& contents, std::string_view cpu, ThreadPool& pool);

  const Contents& contents() const { return contents_; }
  const Cpu& cpu() const { return image_.cpus[cpu_]; }
  // Their programs have their constants.
  const std::vector<Entry>& entries() const { return image_.entries; }

  // As executor::ClusterRunner::Run.
  bool Run(const Cluster& cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
           bool may_decline, const RunContext& context);

 private:
  struct Slot {
    std::atomic<bool> is_loaded = false;
    std::unique_ptr<const Executable> executable;
  };

  const Executable& ExecutableOf(const ClusterCase& choice, ThreadPool& pool);
  void Pack(const std::vector<int>& constants, ThreadPool& pool);

  const Contents& contents_;
  Image image_;
  size_t cpu_;
  // One for each routine.
  std::vector<Slot> executables_;

  // Held while loading. Guards `packed_`, which has an entry for each packing.
  std::mutex mutex_;
  std::vector<Tensor> packed_;
};

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_LOADED_IMAGE_H_
