#include "tools/cli/profile.h"

#include <algorithm>
#include <functional>

#include "tools/cli/json.h"

namespace weir::cli {
namespace {

// Enough to study, and few enough for a browser.
constexpr size_t kMostSpans = 100'000;

double Microseconds(Clock::duration time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

}  // namespace

void Profile::Record(const ProfileEvent& event) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] =
      costs_.try_emplace({std::string(event.kernel), std::string(event.nodes)});
  KernelCost& cost = entry->second;
  if (is_new) std::tie(cost.kernel, cost.nodes) = entry->first;
  ++cost.calls;
  cost.seconds += std::chrono::duration<double>(event.end - event.start).count();
  cost.flops += event.flops;
  cost.bytes += event.bytes;

  if (spans_.size() < kMostSpans) {
    const int thread =
        threads_.try_emplace(std::this_thread::get_id(), threads_.size()).first->second;
    spans_.push_back({&cost, event.start, event.end, thread});
  }
}

std::vector<KernelCost> Profile::Costs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<KernelCost> costs;
  costs.reserve(costs_.size());
  for (const auto& [key, cost] : costs_) costs.push_back(cost);
  std::ranges::stable_sort(costs, std::greater(), &KernelCost::seconds);
  return costs;
}

std::string Profile::Trace() const {
  const std::scoped_lock lock(mutex_);
  const auto write_span = [&](llvm::json::OStream& json, const Span& span) {
    json.attribute("name", JsonText(span.cost->kernel));
    json.attribute("ph", "X");  // A complete event, with a start and a duration.
    json.attribute("pid", 0);
    json.attribute("tid", span.thread);
    json.attribute("ts", Microseconds(span.start - origin_));
    json.attribute("dur", Microseconds(span.end - span.start));
    json.attributeObject("args", [&] { json.attribute("nodes", JsonText(span.cost->nodes)); });
  };
  const auto write = [&](llvm::json::OStream& json) {
    json.attributeArray("traceEvents", [&] {
      for (const Span& span : spans_) json.object([&] { write_span(json, span); });
    });
  };
  return JsonObject(write, /*indent=*/0);
}

}  // namespace weir::cli
