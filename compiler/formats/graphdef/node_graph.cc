#include "compiler/formats/graphdef/node_graph.h"

#include <algorithm>
#include <cstdint>

#include "compiler/formats/suggestion.h"
#include "runtime/core/status.h"

namespace weir::formats {
namespace {

using InputTable = std::vector<std::optional<std::vector<Edge>>>;

// A depth-first post-order, on a stack of its own, of the nodes that have an entry in `inputs`.
std::vector<ScheduledNode> SortTopologically(const NodeGraph& graph, InputTable inputs) {
  enum class Mark : uint8_t { kNew, kOpen, kDone };
  struct Visit {
    int node;
    size_t next_input;
  };

  std::vector<Mark> marks(graph.size(), Mark::kNew);
  std::vector<ScheduledNode> order;
  std::vector<Visit> stack;
  const auto open = [&](int node) {
    if (marks[node] == Mark::kOpen) Fail(Describe(graph[node]), ": it depends on itself");
    if (marks[node] == Mark::kDone) return;
    marks[node] = Mark::kOpen;
    stack.push_back({node, 0});
  };

  for (int start = 0; start < graph.size(); ++start) {
    if (inputs[start]) open(start);
    while (!stack.empty()) {
      Visit& visit = stack.back();
      std::vector<Edge>& edges = *inputs[visit.node];
      if (visit.next_input < edges.size()) {
        const Edge edge = edges[visit.next_input++];
        if (!edge.is_argument() && !IsNextIteration(graph[edge.node])) open(edge.node);
      } else {
        marks[visit.node] = Mark::kDone;
        order.push_back({visit.node, std::move(edges)});
        stack.pop_back();
      }
    }
  }
  return order;
}

}  // namespace

NodeGraph::NodeGraph(const proto::Graph& graph) : nodes_(graph.node()) { IndexNodes(); }

NodeGraph::NodeGraph(const proto::Function& function) : nodes_(function.node_def()) {
  IndexNodes();
  for (int i = 0; i < function.signature().input_arg_size(); ++i) {
    arguments_[function.signature().input_arg(i).name()] = i;
  }
}

void NodeGraph::IndexNodes() {
  for (int i = 0; i < size(); ++i) {
    Require(positions_.try_emplace(nodes_[i].name(), i).second, "two nodes are named '",
            nodes_[i].name(), "'");
  }
}

std::optional<Edge> NodeGraph::Find(std::string_view text) const {
  llvm::StringRef name = text;
  Edge edge;
  if (name.consume_front("^")) {
    edge.index = Edge::kControl;
  } else if (auto [head, tail] = name.rsplit(':');
             !tail.getAsInteger(10, edge.index) && edge.index >= 0) {
    name = head;
  } else {
    edge.index = 0;
  }

  if (const auto argument = arguments_.find(name); argument != arguments_.end()) {
    return Edge{Edge::kArgument, edge.is_control() ? Edge::kControl : argument->second, {}};
  }
  auto node = positions_.find(name);
  if (node == positions_.end()) {
    edge.output = name.rsplit(':').second;
    node = positions_.find(name.rsplit(':').first);
  }
  if (node == positions_.end()) return std::nullopt;
  edge.node = node->second;
  return edge;
}

Edge NodeGraph::Resolve(std::string_view name) const {
  if (const std::optional<Edge> edge = Find(name)) return *edge;
  std::vector<std::string> names;
  for (const proto::Node& node : nodes_) names.push_back(node.name());
  const std::string_view node = llvm::StringRef(name).ltrim('^').split(':').first;
  FailWith(StatusCode::kNotFound, "the graph has no node '", node, "'", DidYouMean(node, names));
}

std::vector<Edge> NodeGraph::InputsOf(int node, const Feeds& feeds) const {
  std::vector<Edge> inputs;
  for (const std::string& name : nodes_[node].input()) {
    const std::optional<Edge> edge = Find(name);
    if (!edge) Fail(Describe(nodes_[node]), ": its input '", name, "' does not exist");
    if (const std::optional<Edge> input = ApplyFeeds(*this, *edge, feeds)) inputs.push_back(*input);
  }
  std::ranges::stable_partition(inputs, [](const Edge& edge) { return !edge.is_control(); });
  return inputs;
}

std::vector<ScheduledNode> NodeGraph::Schedule(std::span<const Edge> roots,
                                               const Feeds& feeds) const {
  std::vector<Edge> pending;
  for (const Edge& root : roots) {
    if (const std::optional<Edge> edge = ApplyFeeds(*this, root, feeds)) pending.push_back(*edge);
  }

  InputTable inputs(size());
  while (!pending.empty()) {
    const Edge edge = pending.back();
    pending.pop_back();
    if (edge.is_argument() || inputs[edge.node]) continue;
    const std::vector<Edge>& found = inputs[edge.node].emplace(InputsOf(edge.node, feeds));
    pending.insert(pending.end(), found.begin(), found.end());
  }
  return SortTopologically(*this, std::move(inputs));
}

std::optional<Edge> ApplyFeeds(const NodeGraph& graph, Edge edge, const Feeds& feeds) {
  if (edge.is_control()) {
    const bool given =
        edge.is_argument() || (feeds.contains({edge.node, 0}) && IsPlaceholder(graph[edge.node]));
    return given ? std::nullopt : std::optional(edge);
  }
  const auto feed = feeds.find({edge.node, edge.index});
  return feed == feeds.end() ? edge : Edge{Edge::kArgument, feed->second, {}};
}

const proto::AttrValue* FindAttr(const proto::Node& node, std::string_view name) {
  const proto::AttrValue* last = nullptr;
  for (const proto::Attr& attr : node.attr()) {
    if (attr.key() == name) last = &attr.value();
  }
  return last;
}

std::string Describe(const proto::Node& node) {
  return StrCat("node '", node.name(), "' (", node.op(), ")");
}

bool IsPlaceholder(const proto::Node& node) {
  return node.op() == "Placeholder" || node.op() == "PlaceholderV2";
}

bool IsNextIteration(const proto::Node& node) {
  return node.op() == "NextIteration" || node.op() == "RefNextIteration";
}

}  // namespace weir::formats
