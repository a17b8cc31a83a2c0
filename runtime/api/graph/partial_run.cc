#include "runtime/api/graph/partial_run.h"

#include <algorithm>
#include <utility>

namespace weir::graph {
namespace {

// A node that only names a variable or a table may run any number of times.
bool MustRunOnce(const Node& node) {
  const auto is_reference = [](TensorType type) { return type.is_ref; };
  const bool is_handle =
      node.inputs().empty() && node.num_outputs() == 1 &&
      (node.types().outputs[0].is_ref || node.types().outputs[0].dtype == DType::kResource);
  return !is_handle &&
         (node.type().is_stateful || std::ranges::any_of(node.types().inputs, is_reference));
}

}  // namespace

PartialRun::PartialRun(GraphSession& session, const std::vector<Output>& feeds,
                       const std::vector<Output>& fetches)
    : session_(session),
      open_feeds_(feeds.begin(), feeds.end()),
      open_fetches_(fetches.begin(), fetches.end()) {
  const auto lock = session.graph().Lock();
  for (const Output feed : feeds) session.graph().RequireOwn(feed);
  for (const Output fetch : fetches) session.graph().RequireOwn(fetch);
}

void PartialRun::Claim(const Step& step) {
  for (const auto& [feed, value] : step.feeds) {
    session_.graph().RequireOwn(feed);
    Require(open_feeds_.erase(feed) > 0, "'", feed, "' was not set up as a feed, or has been fed");
    known_[feed] = value;
  }
  for (const Output fetch : step.fetches) {
    session_.graph().RequireOwn(fetch);
    Require(open_fetches_.erase(fetch) > 0, "'", fetch,
            "' was not set up as a fetch, or has been fetched");
  }
  for (const Node* target : step.targets) session_.graph().RequireOwn(target);
}

std::vector<Node*> PartialRun::StatefulNodesOf(const Step& step) const {
  std::vector<Node*> pending = step.targets;
  const auto need = [&](Output output) {
    Require(!open_feeds_.contains(output), "the step needs '", output, "', which is not fed yet");
    if (!known_.contains(output)) pending.push_back(output.node);
  };
  std::ranges::for_each(step.fetches, need);

  std::vector<Node*> stateful;
  std::set<const Node*> seen;
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    if (!seen.insert(node).second) continue;
    if (finished_.contains(node)) {
      Unsupported(Describe(*node), " has run in an earlier step, and this one waits for it again");
    }
    if (MustRunOnce(*node)) stateful.push_back(node);
    std::ranges::for_each(node->inputs(), need);
    pending.insert(pending.end(), node->control_inputs().begin(), node->control_inputs().end());
  }
  return stateful;
}

Result<std::vector<Tensor>> PartialRun::Run(const Step& step) {
  return Capture([&] {
    const std::scoped_lock lock(mutex_);
    std::vector<Node*> stateful;
    {
      const auto graph_lock = session_.graph().Lock();
      Claim(step);
      stateful = StatefulNodesOf(step);
    }
    if (step.fetches.empty() && step.targets.empty()) return std::vector<Tensor>();

    Step whole = {{known_.begin(), known_.end()}, step.fetches, step.targets};
    for (Node* node : stateful) {
      for (int index = 0; index < node->num_outputs(); ++index)
        whole.fetches.push_back({node, index});
    }
    std::vector<Tensor> values = session_.Run(whole).value();
    for (size_t index = step.fetches.size(); index < values.size(); ++index) {
      known_[whole.fetches[index]] = std::move(values[index]);
    }
    finished_.insert(stateful.begin(), stateful.end());
    values.resize(step.fetches.size());
    return values;
  });
}

bool PartialRun::is_finished() {
  const std::scoped_lock lock(mutex_);
  return open_feeds_.empty() && open_fetches_.empty();
}

}  // namespace weir::graph
