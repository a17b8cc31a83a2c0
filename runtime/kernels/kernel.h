// The interface of host kernels: the code behind ops that have no lowering,
// such as those on strings, tables and tensors of data-dependent shape.

#ifndef WEIR_RUNTIME_KERNELS_KERNEL_H_
#define WEIR_RUNTIME_KERNELS_KERNEL_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/attributes.h"
#include "runtime/core/run_context.h"
#include "runtime/core/tensor.h"

namespace weir {

class ResourceStore;

// The node that a kernel is made for. Valid only while the factory runs.
struct KernelNode {
  std::string_view name;
  // The op type with no dialect prefix. One factory may serve several.
  std::string_view op;
  // Complete: with defaults, and with the derived type and count attributes.
  const Attributes& attributes;
};

// What outlives a run and is shared by all the kernels of a session.
struct KernelEnvironment {
  // Null where there is no state, as in constant folding.
  ResourceStore* resources = nullptr;
  // The only folder whose files a model may read. Empty allows none.
  std::string asset_folder;
};

// One call of a kernel. Inputs and outputs are flat, in the signature's order,
// with lists spelled out; the attributes say how long each list is.
class KernelContext {
 public:
  // The call owns `inputs`, and may leave any of them moved from. A caller that
  // moves a tensor in at its last use lets the kernel update it in place, which
  // keeps a loop that fills a list linear. `outputs` has a slot for each result.
  KernelContext(std::span<Tensor> inputs, std::span<Tensor> outputs,
                const KernelEnvironment& environment, const RunContext& run)
      : inputs_(inputs), outputs_(outputs), environment_(environment), run_(run) {}

  size_t num_inputs() const { return inputs_.size(); }
  size_t num_outputs() const { return outputs_.size(); }

  // These throw Failure when the node has too few inputs or outputs.
  const Tensor& input(size_t index) const;
  std::span<const Tensor> inputs(size_t first, size_t count) const;
  Tensor TakeInput(size_t index);
  void SetOutput(size_t index, Tensor value);

  std::span<const Tensor> inputs() const { return inputs_; }

  // Throws Failure where there is no session.
  ResourceStore& resources() const;
  const std::string& asset_folder() const { return environment_.asset_folder; }
  const RunContext& run() const { return run_; }

 private:
  std::span<Tensor> inputs_;
  std::span<Tensor> outputs_;
  const KernelEnvironment& environment_;
  const RunContext& run_;
};

// Sets every output, or throws Failure with a reason to which the caller adds
// the node's name and op. May be called from many threads at once. It never
// changes a buffer that another tensor shares, and outputs may share inputs'.
using Kernel = std::function<void(KernelContext&)>;

// Called once per node, so that a pattern, say, is compiled once. Throws
// Failure on bad attributes.
using KernelFactory = Kernel (*)(const KernelNode&);

// A factory as the op table holds it: a pointer to call now, and a name by
// which a library compiled ahead of time links only the kernels that it uses.
struct KernelSymbol {
  KernelFactory factory = nullptr;
  // The function's name within the namespace weir::kernels.
  std::string_view name;

  explicit operator bool() const { return factory != nullptr; }
};

// WEIR_KERNEL(MakeWhere) is the KernelSymbol of weir::kernels::MakeWhere.
#define WEIR_KERNEL(function) (::weir::KernelSymbol{&::weir::kernels::function, #function})

}  // namespace weir

#endif  // WEIR_RUNTIME_KERNELS_KERNEL_H_
