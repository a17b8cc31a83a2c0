#include "compiler/formats/saved_model/select.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/formats/graphdef/unknown_outputs.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/formats/suggestion.h"

namespace weir::formats {
namespace {

using llvm::StringRef;

constexpr std::string_view kDefaultSignature = "serving_default";

// How the types of ops start that are at the end of a graph without being its purpose.
constexpr StringRef kNoOutputOps[] = {
    "Apply",    "Assert",         "Assign",       "Const", "Enter",         "Exit",
    "Iterator", "IsVariableInit", "MergeSummary", "NoOp",  "Placeholder",   "Ref",
    "Restore",  "Save",           "Switch",       "Var",   "ReadVariableOp"};

template <typename Named>
std::vector<std::string> NamesOf(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

// Describes the node's first output, or gives nothing if it has none.
std::optional<SignatureTensor> FirstOutput(const Graph& graph, const proto::Node& node) {
  SignatureTensor tensor{node.name(), node.name() + ":0", {}, {}};
  const Result<std::optional<std::vector<NodePort>>> outputs =
      Capture([&] { return graph.OutputsOf(node); });
  if (outputs.ok() && outputs->has_value()) {
    if (outputs->value().empty()) return std::nullopt;
    tensor.dtype = ToDType(outputs->value().front().type);
  }
  tensor.shape = graph.DeclaredShape(node).dims;
  return tensor;
}

bool IsLikelyOutput(const proto::Node& node) {
  const auto is_plumbing = [](StringRef op) {
    return op.ends_with("Summary") ||
           llvm::any_of(kNoOutputOps, [&](StringRef start) { return op.starts_with(start); });
  };
  const StringRef name = node.name();
  if (is_plumbing(node.op()) || name.starts_with("gradients") || name.starts_with("save/")) {
    return false;
  }
  // TensorFlow 1 adds these whether or not they are used.
  const bool is_leftover = name.ends_with("/read") || name.ends_with("/switch_t") ||
                           name.ends_with("/switch_f") || name.ends_with("/pred_id");
  return node.op() != "Identity" || !is_leftover;
}

std::optional<Signature> PickSignature(const MetaGraph& model, const Selection& selection) {
  const std::vector<Signature> signatures = model.Signatures();
  const std::string_view name =
      selection.signature.empty() ? kDefaultSignature : std::string_view(selection.signature);
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  if (!selection.signature.empty() && found == signatures.end()) {
    FailWith(StatusCode::kNotFound, "no signature '", name, "'",
             signatures.empty() ? "; it has none, so name the tensors to fetch"
                                : ExpectedOneOf(name, NamesOf(signatures)));
  }
  if (found != signatures.end()) return *found;
  if (signatures.size() == 1) return signatures[0];

  const bool by_tensors = !selection.fetches.empty() || !selection.target_nodes.empty();
  Require(by_tensors || signatures.empty(), "choose a signature: ", ListNames(NamesOf(signatures)));
  return std::nullopt;
}

// Resolves names, which are a signature's keys or else tensors' names, into `entry`.
class EntryBuilder {
 public:
  EntryBuilder(const Graph& graph, Signature signature)
      : graph_(graph), nodes_(graph.nodes()), signature_(std::move(signature)) {}

  void AddOutput(const std::string& name) {
    const auto key = std::ranges::find(signature_.outputs, name, &SignatureTensor::name);
    if (!nodes_.Find(name) && key != signature_.outputs.end()) return AddOutput(*key);
    if (std::ranges::count(entry.outputs, name, &GraphEntry::Port::name) == 0) {
      entry.outputs.push_back({name, name});
    }
  }

  void AddOutput(const SignatureTensor& output) {
    entry.outputs.push_back({output.name, output.tensor});
  }

  void AddInput(const std::string& name) {
    const auto key = std::ranges::find(signature_.inputs, name, &SignatureTensor::name);
    if (key != signature_.inputs.end()) return AddInput(*key);
    if (!nodes_.Find(name)) {
      const Signature& offered = signature_.inputs.empty() ? LikelySignature(graph_) : signature_;
      FailWith(StatusCode::kNotFound, "no input '", name, "'",
               ExpectedOneOf(name, NamesOf(offered.inputs)));
    }
    entry.inputs.push_back({name, name});
  }

  // The graph is the authority on shapes. A signature can be stale, and only fills its silence.
  void AddInput(const SignatureTensor& input) {
    const proto::Node& node = nodes_[nodes_.Resolve(input.tensor).node];
    const bool declared = graph_.DeclaredShape(node).dims.has_value();
    entry.inputs.push_back({.name = input.name,
                            .tensor = input.tensor,
                            .dtype = graph_.Knows(node) ? std::nullopt : input.dtype,
                            .shape = {declared ? std::nullopt : input.shape}});
  }

  void AddNeededPlaceholders() {
    std::map<int, const SignatureTensor*> keys;
    for (const SignatureTensor& input : signature_.inputs) {
      if (const std::optional<Edge> edge = nodes_.Find(input.tensor))
        keys.emplace(edge->node, &input);
    }
    for (const ScheduledNode& needed :
         nodes_.Schedule(entry.FindRoots(nodes_), entry.FindFeeds(nodes_))) {
      const proto::Node& node = nodes_[needed.node];
      if (!IsPlaceholder(node)) continue;
      if (const auto key = keys.find(needed.node); key != keys.end()) {
        AddInput(*key->second);
      } else {
        entry.inputs.push_back({node.name(), node.name()});
      }
    }
  }

  GraphEntry entry;

 private:
  const Graph& graph_;
  const NodeGraph& nodes_;
  Signature signature_;
};

std::string OnlyLikelyOutput(const Graph& graph) {
  const std::vector<std::string> names = NamesOf(LikelySignature(graph).outputs);
  Require(names.size() == 1, "name the tensors to fetch",
          names.empty() ? "" : StrCat("; the likely outputs are ", ListNames(names)));
  return names[0];
}

}  // namespace

GraphEntry Select(const MetaGraph& model, const Selection& selection) {
  const std::optional<Signature> signature = PickSignature(model, selection);
  EntryBuilder builder(model.graph(), signature.value_or(Signature()));
  builder.entry.targets = selection.target_nodes;
  for (const std::string& fetch : selection.fetches) builder.AddOutput(fetch);
  for (const std::string& feed : selection.feeds) builder.AddInput(feed);

  const bool named = !selection.signature.empty();
  if (selection.fetches.empty() && (named || selection.target_nodes.empty())) {
    if (signature) {
      for (const SignatureTensor& output : signature->outputs) builder.AddOutput(output);
      for (const SignatureTensor& input : signature->inputs) {
        if (selection.feeds.empty()) builder.AddInput(input);
      }
    } else {
      builder.AddOutput(OnlyLikelyOutput(model.graph()));
    }
  }
  builder.AddNeededPlaceholders();
  return builder.entry;
}

Signature LikelySignature(const Graph& graph) {
  const NodeGraph& nodes = graph.nodes();
  std::vector<bool> used(nodes.size());
  for (int node = 0; node < nodes.size(); ++node) {
    for (const std::string& input : nodes[node].input()) {
      if (const std::optional<Edge> edge = nodes.Find(input)) used[edge->node] = true;
    }
  }

  Signature signature;
  for (int node = 0; node < nodes.size(); ++node) {
    const bool is_input = IsPlaceholder(nodes[node]);
    if (!is_input && (used[node] || !IsLikelyOutput(nodes[node]))) continue;
    if (std::optional<SignatureTensor> tensor = FirstOutput(graph, nodes[node])) {
      (is_input ? signature.inputs : signature.outputs).push_back(*std::move(tensor));
    }
  }
  return signature;
}

}  // namespace weir::formats
