#include "compiler/formats/saved_model/restore_plan.h"

#include <algorithm>
#include <span>
#include <utility>
#include <variant>

#include "compiler/formats/proto/tensors.h"

namespace weir::formats {
namespace {

// Both are far above what any saver writes. They stop functions that call themselves.
constexpr int kDeepestCall = 32;
constexpr int64_t kMostSteps = 1 << 22;

// A tensor of the main graph, about whose value nothing is known.
struct GraphTensor {
  const proto::Node* node;
  int index;
};

// What is known of one tensor.
using Fact = std::variant<std::monostate, GraphTensor, const proto::Tensor*, SavedTensor>;
using Facts = std::vector<Fact>;

template <typename T>
const T* FactAt(const Facts& facts, size_t index) {
  return index < facts.size() ? std::get_if<T>(&facts[index]) : nullptr;
}

std::string StringAttr(const proto::Node& node, std::string_view name) {
  const proto::AttrValue* value = FindAttr(node, name);
  return value != nullptr ? value->s() : "";
}

class RestoreTracer {
 public:
  explicit RestoreTracer(const Graph& graph) : graph_(graph) {}

  RestorePlan Trace(std::string_view restore_op) {
    const Edge root{graph_.nodes().Resolve(restore_op).node, Edge::kControl, {}};
    TraceNodes(graph_.nodes(), {root}, {}, 0);
    return std::move(plan_);
  }

 private:
  // Returns what is known of each root.
  Facts TraceNodes(const NodeGraph& nodes, const std::vector<Edge>& roots, const Facts& arguments,
                   int depth) {
    std::vector<Facts> outputs(nodes.size());
    const auto facts_of = [&](std::span<const Edge> edges) {
      Facts facts;
      for (const Edge& edge : edges) {
        if (edge.is_control()) continue;
        const Facts& source = edge.is_argument() ? arguments : outputs[edge.node];
        Fact& fact = facts.emplace_back();
        if (edge.index < std::ssize(source)) fact = source[edge.index];
        if (depth == 0 && std::holds_alternative<std::monostate>(fact)) {
          fact = GraphTensor{&nodes[edge.node], edge.index};
        }
      }
      return facts;
    };

    steps_ += nodes.size();
    Require(depth <= kDeepestCall && steps_ <= kMostSteps, "its functions call themselves");
    for (const auto& [node, inputs] : nodes.Schedule(roots)) {
      outputs[node] = TraceNode(nodes[node], facts_of(inputs), depth);
    }
    return facts_of(roots);
  }

  Facts TraceNode(const proto::Node& node, Facts inputs, int depth) {
    const std::string& op = node.op();
    if (op == "Identity" || op == "IdentityN") return inputs;
    if (op == "RestoreV2") return Restored(node, inputs);
    if (op == "Restore" || op == "RestoreSlice") {
      Unsupported(
          "it reads the checkpoint format of TensorFlow 0.11; save it again with a later one");
    }
    if (const proto::AttrValue* value = op == "Const" ? FindAttr(node, "value") : nullptr) {
      return {&value->tensor()};
    }
    if (const auto* saved = op == "Reshape" ? FactAt<SavedTensor>(inputs, 0) : nullptr) {
      return {SavedTensor{saved->key, saved->slice, /*reshaped=*/true}};
    }

    const proto::AttrValue* callee =
        op.ends_with("PartitionedCall") ? FindAttr(node, "f") : nullptr;
    if (const proto::Function* function =
            graph_.FindFunction(callee ? callee->func().name() : op)) {
      return TraceCall(*function, inputs, depth + 1);
    }
    if (op == "Assign" || op == "AssignVariableOp") RecordVariable(inputs);
    if (op == "LookupTableImport" || op == "LookupTableImportV2") RecordTable(node, inputs);
    return {};
  }

  Facts TraceCall(const proto::Function& function, const Facts& arguments, int depth) {
    const NodeGraph nodes(function);
    std::vector<Edge> roots;
    for (const proto::OpSignature::Arg& output : function.signature().output_arg()) {
      const auto ret =
          std::ranges::find(function.ret(), output.name(), &proto::Function::Output::key);
      Require(ret != function.ret().end(), "nothing is returned as '", output.name(), "'");
      roots.push_back(nodes.Resolve(ret->value()));
    }
    for (int node = 0; node < nodes.size(); ++node) roots.push_back({node, Edge::kControl, {}});
    return TraceNodes(nodes, roots, arguments, depth);
  }

  Facts Restored(const proto::Node& node, const Facts& inputs) const {
    const auto strings = [&](size_t input) {
      const auto* constant = FactAt<const proto::Tensor*>(inputs, input);
      Require(constant != nullptr, Describe(node), ": the names to restore are not constants");
      return ToTensor(**constant, graph_.message());
    };
    const Tensor keys = strings(1);
    const Tensor slices = strings(2);
    Require(keys.size() == slices.size(), Describe(node), ": expected one slice for each name");

    Facts facts;
    for (int64_t i = 0; i < keys.size(); ++i) {
      facts.emplace_back(
          SavedTensor{keys.values<std::string>()[i], slices.values<std::string>()[i]});
    }
    return facts;
  }

  void RecordVariable(const Facts& inputs) {
    const auto* handle = FactAt<GraphTensor>(inputs, 0);
    if (handle == nullptr) return;
    const auto* saved = FactAt<SavedTensor>(inputs, 1);
    plan_.variables[ResourceNameOf(*handle->node)] =
        saved != nullptr ? std::optional(*saved) : std::nullopt;
  }

  void RecordTable(const proto::Node& node, const Facts& inputs) {
    const auto* handle = FactAt<GraphTensor>(inputs, 0);
    const auto* keys = FactAt<SavedTensor>(inputs, 1);
    const auto* values = FactAt<SavedTensor>(inputs, 2);
    if (handle == nullptr || keys == nullptr || values == nullptr) {
      Unsupported(Describe(node), ": the table is not filled straight from the checkpoint");
    }
    plan_.tables.push_back(
        {StrCat(handle->node->name(), ":", handle->index), node.op(), *keys, *values});
  }

  const Graph& graph_;
  RestorePlan plan_;
  int64_t steps_ = 0;
};

}  // namespace

RestorePlan PlanRestore(const Graph& graph, std::string_view restore_op) {
  return RestoreTracer(graph).Trace(restore_op);
}

std::string ResourceNameOf(const proto::Node& node) {
  const std::string shared_name = StringAttr(node, "shared_name");
  return VariableName(StringAttr(node, "container"),
                      shared_name.empty() ? node.name() : shared_name);
}

}  // namespace weir::formats
