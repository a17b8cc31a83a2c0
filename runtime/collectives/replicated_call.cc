#include "runtime/collectives/replicated_call.h"

#include <memory>
#include <utility>
#include <vector>

#include "runtime/kernels/resource_store.h"

namespace weir::kernels {

Kernel MakeReplicatedCall(const KernelNode& node) {
  using collectives::Replicator;
  const auto function = node.attributes.Get<std::string>(collectives::kFunctionAttribute);
  const auto grid =
      collectives::Grid::Of(node.attributes.Get<int64_t>(collectives::kReplicasAttribute),
                            node.attributes.Get<int64_t>(collectives::kPartitionsAttribute));

  return [function, grid](KernelContext& context) {
    const auto replicator = std::dynamic_pointer_cast<Replicator>(
        context.resources().Find({.container = "", .name = Replicator::kName}));
    if (replicator == nullptr) {
      Unsupported("a replicated computation runs only in a session, and not inside another");
    }
    std::vector<Tensor> results(context.num_outputs());
    replicator->Call(function, grid, context.inputs(), results, context.run());
    for (size_t i = 0; i < results.size(); ++i) context.SetOutput(i, std::move(results[i]));
  };
}

}  // namespace weir::kernels
