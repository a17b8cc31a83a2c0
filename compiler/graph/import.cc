#include "compiler/graph/import.h"

#include <algorithm>
#include <queue>
#include <set>
#include <utility>

#include "compiler/formats/graphdef/node_graph.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/graph/gradient_defs.h"
#include "compiler/graph/graph_only_ops.h"
#include "llvm/ADT/StringMap.h"

namespace weir::graph {
namespace {

constexpr std::string_view kShapeHints = "_output_shapes";
constexpr std::string_view kColocation = "_class";
constexpr std::string_view kColocationPrefix = "loc:@";
constexpr int kMostOutputs = 1 << 20;

class Importer {
 public:
  Importer(std::shared_ptr<proto::Graph> message, const ImportOptions& options, Graph& graph)
      : message_(std::move(message)),
        options_(options),
        graph_(graph),
        entries_(message_->node_size()) {}

  ImportResults Run() {
    CheckOptions();
    graph_.NoteProducer(message_->versions().producer());
    for (const proto::Function& function : message_->library().function()) {
      graph_.AddFunction({message_, &function});
    }
    for (const GradientDef& pair : GradientDefsOf(message_->library())) {
      graph_.SetGradient(pair.key(), pair.value());
    }
    ChoosePrefix();
    ChooseNames();
    for (int position = 0; position < std::ssize(entries_); ++position) ReadInputs(position);
    AddInOrder();
    for (const auto& [input, source] : back_edges_) graph_.SetInput(input, Resolve(source));
    return Results();
  }

 private:
  struct Entry {
    std::string new_name;
    std::vector<TensorName> inputs;
    // The positions of the nodes that wait for this one, and how many this one waits for.
    std::vector<int> waiters;
    int awaited = 0;
    int used_outputs = 0;
    Node* node = nullptr;
  };

  void CheckOptions() const {
    for (const Node* node : options_.control_inputs) graph_.RequireOwn(node);
    for (const auto& [name, output] : options_.replacements) {
      const bool is_control = name.index == TensorName::kControl;
      Require(is_control == (output.index == TensorName::kControl), "the replacement of '",
              name.node, "' mixes a control edge and a tensor");
      graph_.RequireOwn(output.node);
    }
  }

  void ChoosePrefix() {
    std::string prefix = options_.prefix;
    if (prefix.ends_with('/')) prefix.pop_back();
    if (prefix.empty()) return;
    prefix_ = (options_.uniquify_prefix ? graph_.UnusedName(prefix) : prefix) + "/";
  }

  void ChooseNames() {
    for (const auto [position, node] : llvm::enumerate(message_->node())) {
      Require(positions_.try_emplace(node.name(), position).second, "two nodes are called '",
              node.name(), "'");
    }
    for (const auto [entry, node] : llvm::zip(entries_, message_->node())) {
      entry.new_name = prefix_ + node.name();
      if (!options_.uniquify_names || !graph_.UsesName(entry.new_name)) continue;
      const auto is_taken = [&](const std::string& name) {
        return graph_.UsesName(prefix_ + name) || positions_.contains(name);
      };
      int suffix = 1;
      while (is_taken(StrCat(node.name(), "_", suffix))) ++suffix;
      entry.new_name = StrCat(prefix_, node.name(), "_", suffix);
    }
  }

  bool IsBackEdge(int from, int to) const {
    return IsMerge(message_->node(to).op()) && formats::IsNextIteration(message_->node(from));
  }

  void ReadInputs(int position) {
    const proto::Node& node = message_->node(position);
    for (const std::string& text : node.input()) {
      const TensorName& input = entries_[position].inputs.emplace_back(TensorName::Parse(text));
      if (options_.replacements.contains(input)) {
        used_replacements_.insert(input);
        continue;
      }
      const auto source = positions_.find(input.node);
      if (source == positions_.end() || input.index >= kMostOutputs) {
        Fail(formats::Describe(node), ": there is no input '", text, "'");
      }
      Entry& producer = entries_[source->second];
      producer.used_outputs = std::max(producer.used_outputs, input.index + 1);
      if (input.index != TensorName::kControl && IsBackEdge(source->second, position)) continue;
      producer.waiters.push_back(position);
      ++entries_[position].awaited;
    }
  }

  // Of the nodes whose inputs are there, the file's first comes next.
  void AddInOrder() {
    std::priority_queue<int, std::vector<int>, std::greater<>> ready;
    for (int position = 0; position < std::ssize(entries_); ++position) {
      if (entries_[position].awaited == 0) ready.push(position);
    }
    while (!ready.empty()) {
      const int position = ready.top();
      ready.pop();
      Add(position);
      for (const int waiter : entries_[position].waiters) {
        if (--entries_[waiter].awaited == 0) ready.push(waiter);
      }
    }
    for (const auto [entry, node] : llvm::zip(entries_, message_->node())) {
      if (entry.node == nullptr) Fail(formats::Describe(node), " depends on a cycle");
    }
  }

  // Without a node if that is yet to be added.
  Output Resolve(const TensorName& name) const {
    const auto replacement = options_.replacements.find(name);
    if (replacement != options_.replacements.end()) return replacement->second;
    const auto position = positions_.find(name.node);
    Require(position != positions_.end(), "the GraphDef has no node '", name.node, "'");
    return {entries_[position->second].node, name.index};
  }

  NodeInputs InputsOf(const Entry& entry) const {
    NodeInputs inputs;
    bool follows_new_node = false;
    for (const TensorName& name : entry.inputs) {
      const Output source = Resolve(name);
      follows_new_node |= source.node != nullptr && !options_.replacements.contains(name);
      if (name.index == TensorName::kControl) {
        inputs.control.push_back(source.node);
      } else {
        Require(inputs.control.empty(), "node '", entry.new_name,
                "' has an input after a control input");
        inputs.data.push_back(source);
      }
    }
    if (!follows_new_node) llvm::append_range(inputs.control, options_.control_inputs);
    return inputs;
  }

  void Rename(proto::Node& node, const std::string& new_name) const {
    node.set_name(new_name);
    for (proto::Attr& attr : *node.mutable_attr()) {
      proto::AttrValue& value = *attr.mutable_value();
      if (attr.key() == "frame_name" && IsEnter(node.op())) value.set_s(prefix_ + value.s());
      if (attr.key() != kColocation || !value.has_list()) continue;
      for (std::string& group : *value.mutable_list()->mutable_s()) {
        if (!group.starts_with(kColocationPrefix)) continue;
        const auto other = positions_.find(group.substr(kColocationPrefix.size()));
        if (other != positions_.end())
          group = StrCat(kColocationPrefix, entries_[other->second].new_name);
      }
    }
  }

  static std::vector<PartialShape> TakeShapeHints(NodeDraft& draft) {
    std::vector<PartialShape> shapes;
    if (const proto::AttrValue* hints = formats::FindAttr(*draft.message(), kShapeHints)) {
      for (const auto& shape : hints->list().shape())
        shapes.push_back(formats::ToPartialShape(shape));
    }
    draft.Erase(kShapeHints);
    return shapes;
  }

  void Add(int position) {
    Entry& entry = entries_[position];
    proto::Node& message = *message_->mutable_node(position);
    NodeInputs inputs = InputsOf(entry);
    Rename(message, entry.new_name);
    if (message.device().empty()) message.set_device(options_.default_device);

    NodeDraft draft({message_, &message});
    std::vector<PartialShape> hints = TakeShapeHints(draft);
    const bool is_tolerated = graph_.library().Find(message.op()).signature == nullptr &&
                              (options_.allow_any_op || IsTensorFlowOp(message.op()));
    const int num_outputs = std::max<int>(entry.used_outputs, hints.size());
    entry.node = is_tolerated ? &graph_.AddUnknown(std::move(draft), std::move(inputs), num_outputs)
                              : &graph_.Add(std::move(draft), std::move(inputs));
    if (!hints.empty()) graph_.HintShapes(*entry.node, std::move(hints));

    for (const auto [index, input] : llvm::enumerate(entry.node->inputs())) {
      if (input.node != nullptr) continue;
      back_edges_.emplace_back(Input{entry.node, static_cast<int>(index)}, entry.inputs[index]);
    }
  }

  bool Has(const TensorName& name) const {
    const auto position = positions_.find(name.node);
    return position != positions_.end() &&
           name.index < entries_[position->second].node->num_outputs();
  }

  ImportResults Results() {
    ImportResults results;
    for (const TensorName& name : options_.return_outputs) {
      if (options_.replacements.contains(name)) {
        used_replacements_.insert(name);
      } else {
        Require(Has(name), "the GraphDef has no tensor '", name.node, ":", name.index, "'");
      }
      results.outputs.push_back(Resolve(name));
    }
    for (const std::string& name : options_.return_nodes) {
      Require(positions_.contains(name), "the GraphDef has no node '", name, "'");
      results.nodes.push_back(entries_[positions_.at(name)].node);
    }
    for (const auto& [name, output] : options_.replacements) {
      if (!used_replacements_.contains(name) && !Has(name))
        results.missing_replacements.push_back(name);
    }
    return results;
  }

  const std::shared_ptr<proto::Graph> message_;
  const ImportOptions& options_;
  Graph& graph_;
  std::string prefix_;
  // In the order of the message's nodes.
  std::vector<Entry> entries_;
  llvm::StringMap<int> positions_;
  std::set<TensorName> used_replacements_;
  std::vector<std::pair<Input, TensorName>> back_edges_;
};

}  // namespace

TensorName TensorName::Parse(std::string_view text) {
  if (text.starts_with('^')) return {std::string(text.substr(1)), kControl};
  const auto [node, suffix] = llvm::StringRef(text).rsplit(':');
  int index = 0;
  const bool has_index = !suffix.getAsInteger(10, index) && index >= 0;
  return has_index ? TensorName{node.str(), index} : TensorName{std::string(text)};
}

ImportResults Import(std::shared_ptr<proto::Graph> message, const ImportOptions& options,
                     Graph& graph) {
  ImportResults results;
  graph.Atomically([&] { results = Importer(std::move(message), options, graph).Run(); });
  return results;
}

ImportResults ImportSerialized(std::string_view bytes, const ImportOptions& options, Graph& graph) {
  auto message = std::make_shared<proto::Graph>();
  Require(message->ParseFromString(bytes), "Invalid GraphDef");
  return Import(std::move(message), options, graph);
}

ImportResults ImportCopy(const Graph& source, const ImportOptions& options, Graph& graph) {
  return Import(std::make_shared<proto::Graph>(*source.Snapshot()), options, graph);
}

}  // namespace weir::graph
