#include "compiler/formats/graphdef/unknown_outputs.h"

#include <string_view>

#include "compiler/formats/files/error_context.h"

namespace weir::formats {
namespace {

constexpr int kMostOutputs = 1 << 12;

// For each node, the dtypes of each of its named lists of outputs. DT_INVALID is not yet known.
using Uses = std::map<int, std::map<std::string_view, std::vector<proto::DataType>>>;

void RecordUse(const NodeGraph& nodes, const Edge& edge, proto::DataType type, Uses& uses) {
  if (edge.index >= kMostOutputs) Fail(Describe(nodes[edge.node]), ": no output ", edge.index);
  std::vector<proto::DataType>& types = uses[edge.node][edge.output];
  if (std::ssize(types) <= edge.index) types.resize(edge.index + 1, proto::DT_INVALID);
  if (type != proto::DT_INVALID) types[edge.index] = type;
}

}  // namespace

std::map<int, std::vector<NodePort>> GuessUnknownOutputs(
    const Graph& graph, const NodeGraph& nodes, std::span<const ScheduledNode> schedule,
    std::span<const Edge> roots, std::span<const proto::DataType> root_types) {
  std::vector<bool> known(nodes.size());
  for (const ScheduledNode& entry : schedule) known[entry.node] = graph.Knows(nodes[entry.node]);
  const auto is_unknown = [&](const Edge& edge) {
    return !edge.is_argument() && !edge.is_control() && !known[edge.node];
  };

  Uses uses;
  for (size_t i = 0; i < roots.size(); ++i) {
    const proto::DataType type = i < root_types.size() ? root_types[i] : proto::DT_INVALID;
    if (is_unknown(roots[i])) RecordUse(nodes, roots[i], type, uses);
  }
  for (const auto& [node, inputs] : schedule) {
    if (std::ranges::none_of(inputs, is_unknown)) continue;
    const std::vector<NodePort> expected = WithContext(Describe(nodes[node]), [&] {
      return graph.InputsOf(nodes[node]).value_or(std::vector<NodePort>());
    });
    for (size_t i = 0; i < inputs.size(); ++i) {
      const proto::DataType type = i < expected.size() ? expected[i].type : proto::DT_INVALID;
      if (is_unknown(inputs[i])) RecordUse(nodes, inputs[i], type, uses);
    }
  }

  std::map<int, std::vector<NodePort>> outputs;
  for (const auto& [node, lists] : uses) {
    const proto::DataType likely = LikelyOutputType(nodes[node]);
    for (const auto& [name, types] : lists) {
      for (const proto::DataType type : types) {
        outputs[node].push_back({name, type == proto::DT_INVALID ? likely : type});
      }
    }
  }
  return outputs;
}

proto::DataType LikelyOutputType(const proto::Node& node) {
  for (const char* name : {"out_type", "output_type", "Tout", "dtype", "T"}) {
    const proto::AttrValue* value = FindAttr(node, name);
    if (value != nullptr && value->has_type()) return value->type();
  }
  return proto::DT_FLOAT;
}

}  // namespace weir::formats
