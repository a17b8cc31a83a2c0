#include "compiler/gradients/backpropagation.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "compiler/formats/files/error_context.h"
#include "compiler/gradients/rules.h"
#include "compiler/graph/function.h"

namespace weir::gradients {
namespace {

using graph::Node;
using graph::Output;
using graph::TensorType;
using NodeSet = std::unordered_set<const Node*>;

// Only a function that calls itself gets this deep.
constexpr int kMaxCallDepth = 64;

bool IsDifferentiable(TensorType type) {
  return IsFloat(ComponentType(type.dtype)) || type.dtype == DType::kResource ||
         type.dtype == DType::kVariant;
}

// The nodes that have one of `xs` among their inputs, however far back.
NodeSet DescendantsOf(std::span<const Output> xs) {
  std::vector<const Node*> pending;
  for (const Output x : xs) {
    for (const graph::Input use : x.node->consumers()) {
      if (use.node->inputs()[use.index] == x) pending.push_back(use.node);
    }
  }
  NodeSet descendants;
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (!descendants.insert(node).second) continue;
    for (const graph::Input use : node->consumers()) pending.push_back(use.node);
  }
  return descendants;
}

// Those of `candidates` that `ys` need, each before its inputs.
std::vector<Node*> BackwardOrder(std::span<const Output> ys, NodeSet candidates) {
  std::vector<Node*> order;
  // A node, and how many of its inputs have been visited.
  std::vector<std::pair<Node*, size_t>> path;
  const auto visit = [&](Node* node) {
    if (candidates.erase(node) > 0) path.emplace_back(node, 0);
  };
  for (const Output y : ys) {
    for (visit(y.node); !path.empty();) {
      auto& [node, visited] = path.back();
      if (visited < node->inputs().size()) {
        visit(node->inputs()[visited++].node);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
  }
  std::ranges::reverse(order);
  return order;
}

// Empty unless the node is a call.
std::string CalleeOf(const Node& node) {
  if (node.op().ends_with("PartitionedCall")) return node.attributes().Get<std::string>("f");
  return node.type().definition == nullptr && node.type().signature != nullptr ? node.op() : "";
}

// Whether a second run of the node gives what the first gave, and changes nothing.
bool CanRunAgain(const Node& node) {
  return !node.type().is_stateful || !CalleeOf(node).empty() || node.op() == "ReadVariableOp" ||
         node.op() == "VariableShape" || node.op() == "Assert" ||
         node.op().starts_with("ResourceGather");
}

class Backpropagation {
 public:
  Backpropagation(Scope& scope, std::span<const Output> ys, std::span<const Output> xs, int depth)
      : scope_(scope),
        ys_(ys),
        xs_(xs),
        depth_(depth),
        order_(BackwardOrder(ys, DescendantsOf(xs))) {}

  void RequireConnected() const {
    std::set<Output> needed(ys_.begin(), ys_.end());
    for (const Node* node : order_) needed.insert(node->inputs().begin(), node->inputs().end());
    std::set<const Node*> needed_nodes;
    for (const Output output : needed) needed_nodes.insert(output.node);
    for (const Output x : xs_) {
      Require(needed_nodes.contains(x.node), "Cannot compute the partial derivative for node '",
              x.node->name(), "' as it's unreachable from the output node(s).");
    }
  }

  Values Run(const Values& seeds) {
    for (size_t index = 0; index < ys_.size(); ++index) Receive(ys_[index], seeds[index]);
    for (Node* node : order_) formats::WithContext(Describe(*node), [&] { PassBack(*node); });

    Values gradients;
    for (const Output x : xs_) gradients.push_back(Total(x));
    return gradients;
  }

 private:
  void Receive(Output output, const Value& gradient) {
    if (gradient) terms_[output].push_back(gradient);
  }

  Value Total(Output output) {
    Values& terms = terms_[output];
    if (terms.size() > 1) terms = {Op("AddN", terms)};
    return terms.empty() ? Value() : terms.front();
  }

  void PassBack(Node& node) {
    Values incoming;
    for (int index = 0; index < node.num_outputs(); ++index)
      incoming.push_back(Total({&node, index}));
    if (std::ranges::none_of(incoming, &Value::operator bool)) return;

    const Values outgoing = GradientsOf(node, incoming);
    for (size_t index = 0; index < std::min(outgoing.size(), node.inputs().size()); ++index) {
      Receive(node.inputs()[index], outgoing[index]);
    }
  }

  Values GradientsOf(Node& node, const Values& incoming) {
    const Backward backward(scope_, node, incoming);
    if (const auto rule = Rules().find(node.op()); rule != Rules().end())
      return rule->second(backward);
    if (const std::string callee = CalleeOf(node); !callee.empty())
      return ThroughCall(callee, backward, incoming);

    const bool is_known = node.type().signature != nullptr;
    if (is_known && (std::ranges::none_of(node.types().inputs, IsDifferentiable) ||
                     std::ranges::none_of(node.types().outputs, IsDifferentiable))) {
      return {};
    }
    FailWith(StatusCode::kNotFound, "No gradient defined for op: ", node.op());
  }

  // Calls the function's own gradient if it has one. Otherwise differentiates a copy of its body.
  Values ThroughCall(const std::string& callee, const Backward& call, const Values& incoming) {
    graph::Graph& graph = scope_.graph();
    if (const std::string gradient = graph.library().FindGradient(callee); !gradient.empty()) {
      Values arguments = call.xs();
      std::ranges::copy(call.dys(), std::back_inserter(arguments));
      return Outputs(gradient, arguments);
    }

    const graph::FunctionRef function = graph.library().FindFunction(callee);
    Require(function != nullptr, "there is no function '", callee, "'");
    if (depth_ >= kMaxCallDepth) Unsupported("its calls nest more than ", kMaxCallDepth, " deep");
    // One tensor may be several arguments.
    std::vector<Output> arguments;
    for (const Value& x : call.xs()) arguments.push_back(Op("Identity", {x}).output());

    const size_t first_copy = graph.size();
    const std::vector<Output> results =
        graph::InlineFunction(*function, arguments, scope_.NewName("call"), graph);
    Require(results.size() == incoming.size(), "its function has ", results.size(), " results");
    for (size_t id = first_copy; id < graph.size(); ++id) {
      if (!CanRunAgain(graph[id]))
        Unsupported("its gradient would run ", graph[id].op(), " a second time");
    }
    return Backpropagation(scope_, results, arguments, depth_ + 1).Run(incoming);
  }

  Scope& scope_;
  const std::span<const Output> ys_;
  const std::span<const Output> xs_;
  const int depth_;
  const std::vector<Node*> order_;
  // The gradients that have reached each tensor so far.
  std::map<Output, Values> terms_;
};

Values SeedsOf(Scope& scope, std::span<const Output> ys, std::span<const Output> seeds) {
  Require(seeds.empty() || seeds.size() == ys.size(), "there are ", ys.size(), " ys, but ",
          seeds.size(), " seeds");
  Values values;
  for (const Output y : ys) {
    if (seeds.empty()) {
      values.push_back(Op("OnesLike", {Value(scope, y)}));
      continue;
    }
    const Value& seed = values.emplace_back(scope, seeds[values.size()]);
    Require(seed.dtype() == TypeOf(y).dtype, "'", y, "' is ", TypeOf(y).dtype, ", but its seed ",
            seed.dtype());
  }
  return values;
}

}  // namespace

std::vector<Output> AddGradients(graph::Graph& graph, const std::string& scope_name,
                                 std::span<const Output> ys, std::span<const Output> xs,
                                 std::span<const Output> seeds) {
  for (const std::span<const Output> outputs : {ys, xs, seeds}) {
    for (const Output output : outputs) graph.RequireOwn(output);
  }
  Require(!graph.UsesName(scope_name), "the graph already has nodes under '", scope_name, "'");

  std::vector<Output> gradients;
  graph.Atomically([&] {
    Scope scope(graph, scope_name);
    Backpropagation backpropagation(scope, ys, xs, /*depth=*/0);
    backpropagation.RequireConnected();
    for (const Value& gradient : backpropagation.Run(SeedsOf(scope, ys, seeds))) {
      gradients.push_back(gradient ? gradient.AddTo(scope) : Output{nullptr, -1});
    }
  });
  return gradients;
}

}  // namespace weir::gradients
