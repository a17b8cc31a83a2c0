// One running copy of a compiled model, with its own threads, variables and tables.

#ifndef WEIR_RUNTIME_AOT_INSTANCE_H_
#define WEIR_RUNTIME_AOT_INSTANCE_H_

#include <memory>
#include <span>
#include <vector>

#include "runtime/aot/c_tensors.h"
#include "runtime/aot/contents.h"
#include "runtime/aot/loaded_image.h"
#include "runtime/core/thread_pool.h"
#include "runtime/kernels/resource_store.h"

namespace weir::aot {

// Many threads may run it at once. Errors are thrown as a Failure.
class Instance {
 public:
  // Runs the model's init ops.
  Instance(const Contents& contents, const weir_options& options);
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  const Cpu& cpu() const { return image_->cpu(); }

  // Nothing refers to the inputs afterwards.
  std::unique_ptr<CTensors> Run(std::span<const weir_tensor> inputs,
                                const weir_run_options& options);

 private:
  class EntryRunner;

  ThreadPool pool_;
  std::shared_ptr<LoadedImage> image_;
  ResourceStore resources_;
  std::vector<std::unique_ptr<EntryRunner>> runners_;
};

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_INSTANCE_H_
