#include "compiler/graph/graph.h"

#include <algorithm>
#include <utility>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/graphdef/node_graph.h"
#include "compiler/formats/graphdef/unknown_outputs.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/graph/gradient_defs.h"
#include "compiler/graph/graph_only_ops.h"
#include "llvm/ADT/SetVector.h"

namespace weir::graph {
namespace {

// An input that named the node could not be read back.
void RequireValidName(std::string_view name) {
  Require(!name.empty() && name.find_first_of(":^") == std::string_view::npos,
          "a name cannot be empty, or have a ':' or a '^' in it");
}

std::vector<Node*> WithoutRepeats(const std::vector<Node*>& nodes) {
  const llvm::SetVector<Node*> unique(nodes.begin(), nodes.end());
  return {unique.begin(), unique.end()};
}

// A GraphDef whose nodes and functions belong to others.
class SharedGraphDef {
 public:
  SharedGraphDef() = default;
  SharedGraphDef(const SharedGraphDef&) = delete;
  SharedGraphDef& operator=(const SharedGraphDef&) = delete;
  ~SharedGraphDef() {
    Release(*message.mutable_node());
    Release(*message.mutable_library()->mutable_function());
  }

  template <typename Part>
  void Share(std::shared_ptr<const Part> part, google::protobuf::RepeatedPtrField<Part>& list) {
    list.UnsafeArenaAddAllocated(const_cast<Part*>(part.get()));
    owners_.push_back(std::move(part));
  }

  proto::Graph message;

 private:
  template <typename Part>
  static void Release(google::protobuf::RepeatedPtrField<Part>& list) {
    list.UnsafeArenaExtractSubrange(0, list.size(), nullptr);
  }

  std::vector<std::shared_ptr<const void>> owners_;
};

}  // namespace

std::string ToString(Output output) { return StrCat(output.node->name(), ":", output.index); }

TensorType TypeOf(Output output) { return output.node->types().outputs[output.index]; }

Attributes Node::attributes() const {
  return type_.definition == nullptr ? Attributes() : PlainAttributes(message_, *type_.signature);
}

std::string Describe(const Node& node) { return formats::Describe(*node.message()); }

Node* Graph::Find(std::string_view name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? nullptr : found->second;
}

bool Graph::UsesName(const std::string& name) const {
  const std::string scope = name + "/";
  const auto next = names_.lower_bound(scope);
  return names_.contains(name) || (next != names_.end() && next->first.starts_with(scope));
}

std::string Graph::UnusedName(const std::string& name) const {
  std::string candidate = name;
  for (int suffix = 1; UsesName(candidate); ++suffix) candidate = StrCat(name, "_", suffix);
  return candidate;
}

void Graph::RequireOwn(const Node* node) const {
  Require(node != nullptr, "a node is null");
  if (node->id_ >= size() || nodes_[node->id_].get() != node) {
    Fail(Describe(*node), " belongs to another graph");
  }
}

void Graph::RequireOwn(Output output) const {
  RequireOwn(output.node);
  if (output.index < 0 || output.index >= output.node->num_outputs()) {
    FailWith(StatusCode::kOutOfRange, Describe(*output.node), " has no output ", output.index);
  }
}

std::vector<TensorType> Graph::CheckedTypes(const NodeDraft& draft,
                                            const NodeInputs& inputs) const {
  RequireValidName(draft.name());
  Require(Find(draft.name()) == nullptr, "the graph already has a node of that name");
  for (const Node* node : inputs.control) RequireOwn(node);

  std::vector<TensorType> types;
  for (const Output input : inputs.data) {
    if (input.node == nullptr && IsMerge(draft.op())) {
      types.emplace_back();
      continue;
    }
    const Status status = Capture([&] { RequireOwn(input); });
    Require(status.ok(), status.message());
    // What an unknown op yields is only a guess.
    types.push_back(input.node->type_.signature ? TypeOf(input) : TensorType());
  }
  return types;
}

Node& Graph::Add(NodeDraft draft, NodeInputs inputs) {
  OpType type;
  NodeTypes types = formats::WithContext(formats::Describe(*draft.message()), [&] {
    type = library_.Get(draft.op());
    return draft.Complete(type, CheckedTypes(draft, inputs));
  });
  return Insert(std::move(draft), std::move(inputs), std::move(type), std::move(types));
}

Node& Graph::AddChecked(NodeDraft draft, NodeInputs inputs) {
  Node& node = Add(std::move(draft), std::move(inputs));
  const Status status = Capture([&] { shapes_.Check(*this, node); });
  if (status.ok()) return node;

  const Status error = status.WithContext(Describe(node));
  Truncate(size() - 1);
  Throw(error);
}

Node& Graph::AddUnknown(NodeDraft draft, NodeInputs inputs, int num_outputs) {
  NodeTypes types = formats::WithContext(formats::Describe(*draft.message()), [&] {
    const TensorType likely = {formats::ToDType(formats::LikelyOutputType(*draft.message()))};
    return NodeTypes{CheckedTypes(draft, inputs), std::vector(num_outputs, likely)};
  });
  OpType type = library_.Find(draft.op());
  return Insert(std::move(draft), std::move(inputs), std::move(type), std::move(types));
}

Node& Graph::Insert(NodeDraft draft, NodeInputs inputs, OpType type, NodeTypes types) {
  Node& node = *nodes_.emplace_back(std::make_unique<Node>());
  node.id_ = static_cast<int>(size()) - 1;
  node.name_ = draft.name();
  node.op_ = draft.op();
  node.type_ = std::move(type);
  node.types_ = std::move(types);
  node.inputs_ = std::move(inputs.data);
  node.control_inputs_ = WithoutRepeats(inputs.control);
  names_[node.name_] = &node;
  Link(node, std::move(draft));
  return node;
}

// Tells the node's inputs of it, and spells them in its message.
void Graph::Link(Node& node, NodeDraft draft) {
  proto::Node& message = *draft.message();
  message.clear_input();
  for (const auto [index, input] : llvm::enumerate(node.inputs_)) {
    if (input.node == nullptr) continue;
    input.node->consumers_.push_back({&node, static_cast<int>(index)});
    message.add_input(input.index == 0 ? input.node->name_ : ToString(input));
  }
  for (Node* input : node.control_inputs_) {
    input->control_consumers_.push_back(&node);
    message.add_input("^" + input->name_);
  }
  node.message_ = draft.message();
}

// Searches from the back, where the newest node's entries are.
void Graph::Unlink(Node& node) {
  const auto erase = [](auto& list, const auto& entry) {
    list.erase(std::find(list.rbegin(), list.rend(), entry).base() - 1);
  };
  for (const auto [index, input] : llvm::enumerate(node.inputs_)) {
    if (input.node != nullptr) erase(input.node->consumers_, Input{&node, static_cast<int>(index)});
  }
  for (Node* input : node.control_inputs_) erase(input->control_consumers_, &node);
}

void Graph::Truncate(size_t size) {
  for (size_t id = nodes_.size(); id-- > size;) {
    Unlink(*nodes_[id]);
    names_.erase(nodes_[id]->name_);
  }
  nodes_.resize(size);
  shapes_.Truncate(size);
}

void Graph::Atomically(const std::function<void()>& additions) {
  const size_t old_size = size();
  const int old_producer = producer_;
  Library old_library = library_;
  const Status status = Capture(additions);
  if (status.ok()) return;

  Truncate(old_size);
  producer_ = old_producer;
  library_ = std::move(old_library);
  Throw(status);
}

void Graph::Rewire(Node& node, const std::function<void()>& change) {
  Unlink(node);
  change();
  Link(node, NodeDraft::CopyOf(*node.message_));
  ++revision_;
}

void Graph::SetInput(Input input, Output source) {
  RequireOwn(source);
  RequireOwn(input.node);
  Node& node = *input.node;
  if (input.index < 0 || input.index >= node.inputs_.size()) {
    FailWith(StatusCode::kOutOfRange, Describe(node), " has no input ", input.index);
  }
  const DType expected = node.types_.inputs[input.index].dtype;
  Require(TypeOf(source).dtype == expected || !source.node->type_.signature, Describe(node),
          ": input ", input.index, " must be ", expected, ", not ", TypeOf(source).dtype);
  Rewire(node, [&] { node.inputs_[input.index] = source; });
}

void Graph::SetControlInputs(Node& node, std::vector<Node*> inputs) {
  RequireOwn(&node);
  for (const Node* input : inputs) RequireOwn(input);
  Rewire(node, [&] { node.control_inputs_ = WithoutRepeats(inputs); });
}

void Graph::Edit(Node& node, const std::function<void(NodeDraft&)>& change) {
  RequireOwn(&node);
  NodeDraft draft = NodeDraft::CopyOf(*node.message_);
  formats::WithContext(Describe(node), [&] {
    change(draft);
    Require(!node.type_.signature ||
                draft.Complete(node.type_, node.types_.inputs).outputs == node.types_.outputs,
            "the types of its outputs cannot change");
  });
  node.message_ = draft.message();
  ++revision_;
}

ops::TensorFacts Graph::FactsOf(Output output) {
  RequireOwn(output);
  return shapes_.FactsOf(*this, *output.node)[output.index];
}

void Graph::RefineShape(Output output, const PartialShape& shape) {
  RequireOwn(output);
  shapes_.Refine(*this, *output.node, output.index, shape);
}

void Graph::RemoveFunction(std::string_view name) {
  library_.Remove(name);
  ++revision_;
}

std::shared_ptr<const proto::Graph> Graph::Snapshot() const {
  const auto shared = std::make_shared<SharedGraphDef>();
  proto::Graph& message = shared->message;
  for (const std::unique_ptr<Node>& node : nodes_) {
    shared->Share(node->message_, *message.mutable_node());
  }
  for (FunctionRef& function : library_.functions()) {
    shared->Share(std::move(function), *message.mutable_library()->mutable_function());
  }
  for (const auto& [function, gradient] : library_.gradients()) {
    AddGradientDef(function, gradient, *message.mutable_library());
  }
  message.mutable_versions()->set_producer(producer_);
  return {shared, &message};
}

}  // namespace weir::graph
