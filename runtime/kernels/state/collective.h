// Reductions over the tensors of several devices, each of which runs on a thread of its own.

#ifndef WEIR_RUNTIME_KERNELS_STATE_COLLECTIVE_H_
#define WEIR_RUNTIME_KERNELS_STATE_COLLECTIVE_H_

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::kernels {

// Where the devices of one program meet. All members may be called from many threads at once.
class Rendezvous {
 public:
  // A group's key, and an instance's.
  using Key = std::pair<int64_t, int64_t>;
  // By the devices' numbers.
  using Offers = std::map<int, Tensor>;

  // Makes the kernels that use `resources` one more device.
  static void Join(const std::shared_ptr<Rendezvous>& rendezvous, ResourceStore& resources);

  // Waits until `group_size` devices have made an offer for this key. Throws Failure if there are
  // not so many, or if the run is stopped meanwhile.
  Offers Exchange(Key key, int64_t group_size, int device, Tensor offer, const RunContext& run);

 private:
  std::mutex mutex_;
  std::condition_variable offered_;
  int devices_ = 0;
  std::map<Key, std::shared_ptr<Offers>> open_;
};

// Serves CollectiveReduce and CollectiveReduceV2.
Kernel MakeCollectiveReduce(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_COLLECTIVE_H_
