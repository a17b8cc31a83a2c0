#include "runtime/api/graph/graph_session.h"

#include <set>
#include <utility>

namespace weir::graph {
namespace {

// What the placeholder declares if the value bears that out, and else only the value's rank.
Dims ShapeToCompileFor(Output output, const Tensor& value) {
  if (output.node->op().starts_with("Placeholder")) {
    const Attributes attributes = output.node->attributes();
    const auto& declared = attributes.Get<PartialShape>("shape");
    if (declared.dims && declared.Admits(value.shape())) return *declared.dims;
  }
  return Dims(value.rank(), PartialShape::kUnknown);
}

}  // namespace

GraphSession::GraphSession(std::shared_ptr<Graph> graph, const SessionOptions& options,
                           std::string asset_folder)
    : graph_(std::move(graph)), workspace_(options, std::move(asset_folder)), plans_(workspace_) {}

Result<std::vector<Tensor>> GraphSession::Run(const Step& step, const RunOptions& options) {
  return Capture([&] {
    Require(!step.fetches.empty() || !step.targets.empty(),
            "Must specify at least one target to fetch or execute.");
    const int64_t revision = graph_->revision();
    if (revision_.exchange(revision) != revision) plans_.Clear();

    const bool is_traced = options.profiler != nullptr;
    const std::shared_ptr<Plan> plan =
        plans_.Find(KeyOf(step, is_traced), [&] { return RequestFor(step, is_traced); });
    std::vector<Tensor> values;
    for (const auto& [output, value] : step.feeds) values.push_back(value);
    return plan->Run(values, options);
  });
}

std::string GraphSession::KeyOf(const Step& step, bool is_traced) const {
  const auto lock = graph_->Lock();
  std::vector<int64_t> key = {is_traced, std::ssize(step.feeds), std::ssize(step.fetches)};
  for (const auto& [output, value] : step.feeds) {
    graph_->RequireOwn(output);
    key.insert(key.end(),
               {output.node->id(), output.index, static_cast<int>(value.dtype()), value.rank()});
    const Dims shape = ShapeToCompileFor(output, value);
    key.insert(key.end(), shape.begin(), shape.end());
  }
  for (const Output output : step.fetches) {
    graph_->RequireOwn(output);
    key.insert(key.end(), {output.node->id(), output.index});
  }
  for (const Node* node : step.targets) {
    graph_->RequireOwn(node);
    key.push_back(node->id());
  }
  return {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(int64_t)};
}

PlanRequest GraphSession::RequestFor(const Step& step, bool is_traced) const {
  const auto lock = graph_->Lock();
  PlanRequest request = {.graph = graph_->Snapshot(), .is_traced = is_traced};
  std::set<Output> fed;
  for (const auto& [output, value] : step.feeds) {
    Require(fed.insert(output).second, "'", output, "' is fed twice");
    const DType expected = TypeOf(output).dtype;
    Require(value.dtype() == expected || !output.node->type().signature, "'", output, "' is ",
            expected, ", but is fed ", value);
    request.feeds.push_back({ToString(output), value.dtype(), ShapeToCompileFor(output, value)});
  }
  for (const Output output : step.fetches) request.fetches.push_back(ToString(output));
  for (const Node* node : step.targets) request.targets.push_back(node->name());
  return request;
}

}  // namespace weir::graph
