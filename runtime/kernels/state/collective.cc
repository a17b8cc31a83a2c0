#include "runtime/kernels/state/collective.h"

#include <array>
#include <chrono>
#include <ranges>
#include <string>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

// How soon a device that waits notices that its run was stopped.
constexpr std::chrono::milliseconds kStopLatency(10);

ResourceName StoredName() { return {.container = "_weir", .name = "rendezvous"}; }

struct Membership : Object {
  std::shared_ptr<Rendezvous> rendezvous;
  int device = 0;
};

// Attributes of the first op, and inputs of the second.
constexpr std::array kGroupSettings = {"group_size", "group_key", "instance_key"};
using GroupSettings = std::array<int64_t, kGroupSettings.size()>;

Rendezvous::Offers Gather(const KernelContext& context, const GroupSettings& settings) {
  const auto [group_size, group_key, instance_key] = settings;
  Require(group_size > 0, "'group_size' cannot be ", group_size);
  if (group_size == 1) return {{0, context.input(0)}};

  const auto member = std::dynamic_pointer_cast<Membership>(context.resources().Find(StoredName()));
  if (member == nullptr)
    Unsupported("a group of ", group_size, " needs an eager context's devices");
  return member->rendezvous->Exchange({group_key, instance_key}, group_size, member->device,
                                      context.input(0), context.run());
}

Tensor Reduce(const Rendezvous::Offers& offers, Combiner combiner, bool averages) {
  Tensor total = offers.begin()->second.Clone();
  for (const auto& [device, offer] : offers | std::views::drop(1)) {
    Require(offer.dtype() == total.dtype() && offer.shape() == total.shape(), "one device has ",
            total, ", but another ", offer);
    CombineInto(combiner, total, offer);
  }
  if (averages) {
    const std::vector<int64_t> counts(total.size(), std::ssize(offers));
    CombineInto(Combiner::kDivide, total,
                Tensor::FromIntegers(total.dtype(), total.shape(), counts));
  }
  return total;
}

}  // namespace

void Rendezvous::Join(const std::shared_ptr<Rendezvous>& rendezvous, ResourceStore& resources) {
  const std::scoped_lock lock(rendezvous->mutex_);
  auto member = std::make_shared<Membership>();
  member->rendezvous = rendezvous;
  member->device = rendezvous->devices_++;
  resources.FindOrCreate(StoredName(), [&] { return member; });
}

Rendezvous::Offers Rendezvous::Exchange(Key key, int64_t group_size, int device, Tensor offer,
                                        const RunContext& run) {
  std::unique_lock lock(mutex_);
  Require(group_size <= devices_, "'group_size' is ", group_size, ", but there are only ", devices_,
          " devices");
  const std::shared_ptr<Offers> offers =
      open_.try_emplace(key, std::make_shared<Offers>()).first->second;
  Require(offers->emplace(device, std::move(offer)).second, "one device takes part twice");
  if (std::ssize(*offers) >= group_size) {
    open_.erase(key);
    offered_.notify_all();
  }

  while (std::ssize(*offers) < group_size) {
    const Status stopped = Capture([&] { run.ThrowIfStopped(); });
    if (!stopped.ok()) {
      offers->erase(device);
      Throw(stopped);
    }
    offered_.wait_for(lock, kStopLatency);
  }
  return *offers;
}

Kernel MakeCollectiveReduce(const KernelNode& node) {
  const Combiner combiner = CombinerNamedIn(node.attributes.Get<std::string>("merge_op")).value();
  const bool averages = node.attributes.Get<std::string>("final_op") == "Div";
  return [=, attributes = node.attributes](KernelContext& context) {
    GroupSettings settings;
    for (size_t index = 0; index < settings.size(); ++index) {
      const char* name = kGroupSettings[index];
      settings[index] = attributes.Has(name) ? attributes.Get<int64_t>(name)
                                             : ScalarInteger(context.input(index + 1), name);
    }
    context.SetOutput(0, Reduce(Gather(context, settings), combiner, averages));
  };
}

}  // namespace weir::kernels
