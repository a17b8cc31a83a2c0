// A TensorFlow graph that a program builds node by node. Each node is checked as it is added, and
// shapes are inferred on demand. Errors are thrown as a Failure.

#ifndef WEIR_COMPILER_GRAPH_GRAPH_H_
#define WEIR_COMPILER_GRAPH_GRAPH_H_

#include <algorithm>
#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/graph/library.h"
#include "compiler/graph/node_draft.h"
#include "compiler/graph/shape_refiner.h"
#include "compiler/ops/tensor_facts.h"

namespace weir::graph {

class Node;

// One of a node's outputs or inputs.
struct Endpoint {
  auto operator<=>(const Endpoint&) const = default;

  Node* node = nullptr;
  int index = 0;
};
using Output = Endpoint;
using Input = Endpoint;

// "node:1".
std::string ToString(Output output);

TensorType TypeOf(Output output);

class Node {
 public:
  // Its position in its graph.
  int id() const { return id_; }
  const std::string& name() const { return name_; }
  const std::string& op() const { return op_; }
  const OpType& type() const { return type_; }

  // A NodeDef, with all defaults. A change to the node replaces it, and leaves this one as it is.
  const std::shared_ptr<const proto::Node>& message() const { return message_; }
  // Those that the op declares.
  Attributes attributes() const;

  const std::vector<Output>& inputs() const { return inputs_; }
  const std::vector<Node*>& control_inputs() const { return control_inputs_; }
  const std::vector<Input>& consumers() const { return consumers_; }
  const std::vector<Node*>& control_consumers() const { return control_consumers_; }

  const NodeTypes& types() const { return types_; }
  int num_outputs() const { return static_cast<int>(types_.outputs.size()); }

 private:
  friend class Graph;

  int id_ = 0;
  std::string name_;
  std::string op_;
  OpType type_;
  std::shared_ptr<const proto::Node> message_;
  NodeTypes types_;
  std::vector<Output> inputs_;
  std::vector<Node*> control_inputs_;
  std::vector<Input> consumers_;
  std::vector<Node*> control_consumers_;
};

// "node 'dense/MatMul' (MatMul)".
std::string Describe(const Node& node);

// The inputs of a new node. Those of a Merge may have no node, until SetInput gives them one.
struct NodeInputs {
  std::vector<Output> data;
  std::vector<Node*> control;
};

// Nodes never move. Whoever shares a graph between threads holds its Lock while using it.
class Graph {
 public:
  // The version of GraphDef that TensorFlow 2.19 writes.
  static constexpr int kProducerVersion = 2129;

  std::unique_lock<std::recursive_mutex> Lock() const { return std::unique_lock(mutex_); }

  size_t size() const { return nodes_.size(); }
  Node& operator[](size_t id) const { return *nodes_[id]; }
  // Null if there is none.
  Node* Find(std::string_view name) const;

  // Whether a node has this name, or one that starts with it and a slash.
  bool UsesName(const std::string& name) const;
  // `name`, or the first of name_1, name_2 and so on that is not in use.
  std::string UnusedName(const std::string& name) const;

  // These fail unless their argument belongs to this graph.
  void RequireOwn(const Node* node) const;
  void RequireOwn(Output output) const;

  Node& Add(NodeDraft draft, NodeInputs inputs);
  // Also fails if the shapes of the inputs cannot fit the op.
  Node& AddChecked(NodeDraft draft, NodeInputs inputs);
  // For an op that has no signature.
  Node& AddUnknown(NodeDraft draft, NodeInputs inputs, int num_outputs);

  // Calls `additions`. If that throws, the nodes and functions that it added go again.
  void Atomically(const std::function<void()>& additions);

  // These change a node, and with it the revision.
  void SetInput(Input input, Output source);
  void SetControlInputs(Node& node, std::vector<Node*> inputs);
  // The change must leave the types of its inputs and outputs as they are.
  void Edit(Node& node, const std::function<void(NodeDraft&)>& change);

  // Stays the same while the graph only grows. It needs no lock.
  int64_t revision() const { return revision_; }

  ops::TensorFacts FactsOf(Output output);
  // Adds to what is known. Nodes that are there already do not learn of it.
  void RefineShape(Output output, const PartialShape& shape);

  // What a file states of a new node's outputs. It counts where it agrees with what is inferred.
  void HintShapes(const Node& node, std::vector<PartialShape> shapes) {
    shapes_.Hint(node, std::move(shapes));
  }

  const Library& library() const { return library_; }
  void AddFunction(FunctionRef function) { library_.Add(std::move(function)); }
  void SetGradient(const std::string& function, const std::string& gradient) {
    library_.SetGradient(function, gradient);
  }
  void RemoveFunction(std::string_view name);

  // The oldest producer among the graphs that went into this one.
  int producer() const { return producer_; }
  void NoteProducer(int version) { producer_ = std::min(producer_, version); }

  // The graph as it is now, as a GraphDef. That shares the messages of the nodes and functions,
  // and may outlive the graph.
  std::shared_ptr<const proto::Graph> Snapshot() const;

 private:
  Node& Insert(NodeDraft draft, NodeInputs inputs, OpType type, NodeTypes types);
  std::vector<TensorType> CheckedTypes(const NodeDraft& draft, const NodeInputs& inputs) const;
  void Truncate(size_t size);
  void Rewire(Node& node, const std::function<void()>& change);
  static void Link(Node& node, NodeDraft draft);
  static void Unlink(Node& node);

  mutable std::recursive_mutex mutex_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::map<std::string_view, Node*> names_;
  Library library_;
  ShapeRefiner shapes_;
  int producer_ = kProducerVersion;
  std::atomic<int64_t> revision_ = 0;
};

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_GRAPH_H_
