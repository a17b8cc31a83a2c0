// Gives contractions their packed weights, making each only once.

#ifndef WEIR_COMPILER_CODEGEN_WEIGHTS_PACKER_H_
#define WEIR_COMPILER_CODEGEN_WEIGHTS_PACKER_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/codegen/graph/graph.h"
#include "runtime/compiled/packing.h"

namespace weir::codegen {

// The packed weights that some program still uses. Safe for concurrent use.
class WeightPool {
 public:
  std::shared_ptr<std::byte> Find(const std::string& identity);
  void Insert(const std::string& identity, const Tensor& source,
              const std::shared_ptr<std::byte>& packed);

  // Takes weights whose origin is unknown, and so are found by their contents alone.
  void Adopt(const Tensor& packed);
  std::shared_ptr<std::byte> FindAdopted(const Packing& packing);

 private:
  struct Entry {
    // Keeps the address in the identity from being given to other weights.
    Tensor source;
    std::weak_ptr<std::byte> packed;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  // By their size in bytes.
  std::multimap<int64_t, std::shared_ptr<Tensor>> adopted_;
};

// Collects the packings of one graph, so that they share one block of huge
// pages, in the order of their use, and can be done while kernels compile.
class WeightPacker {
 public:
  WeightPacker(Graph& graph, WeightPool& pool) : graph_(graph), pool_(pool) {}

  // Makes the packed weights the kernel's rhs(), with a matrix for each point of `batch_axes`.
  void Attach(Packing packing, std::span<const int64_t> batch_axes, Kernel& kernel);

  // Gives the graph's buffers their memory. Returns the work that fills it, in
  // pieces that may run on any thread.
  std::vector<std::function<void()>> Allocate();

  // Offers the weights to later compilations, once that work is done.
  void Publish();

  // In place of that work and of Publish: tells which packing belongs in which constant.
  void Defer(const std::function<void(const Packing&, const Tensor&)>& hear) const;

 private:
  struct Job {
    Packing packing;
    std::string identity;
    BufferId buffer;
    std::shared_ptr<std::byte> packed;
  };

  Graph& graph_;
  WeightPool& pool_;
  std::vector<Job> jobs_;
  std::map<std::string, BufferId> buffers_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_WEIGHTS_PACKER_H_
