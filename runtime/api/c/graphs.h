// The C API's graphs, operations and functions, in terms of //compiler/graph.

#ifndef WEIR_RUNTIME_API_C_GRAPHS_H_
#define WEIR_RUNTIME_API_C_GRAPHS_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"
#include "runtime/api/c/border.h"
#include "tensorflow/c/c_api.h"

struct TF_Graph {
  std::shared_ptr<weir::graph::Graph> graph = std::make_shared<weir::graph::Graph>();
  // Where the loop goes, and how it starts, if this is the condition of one that is being built.
  TF_Graph* outer = nullptr;
  std::vector<weir::graph::Output> loop_inputs;
};

// A change replaces the message, so graphs and contexts may share it.
struct TF_Function {
  weir::graph::FunctionRef message;
  // The caller may still hold the name in one of these.
  std::vector<weir::graph::FunctionRef> earlier_messages;
};

namespace weir::c {

// TF_Operation is never defined: a pointer to one is a pointer to its node.
inline graph::Node* ToNode(const TF_Operation* operation) {
  return reinterpret_cast<graph::Node*>(const_cast<TF_Operation*>(operation));
}
inline TF_Operation* ToOperation(graph::Node* node) {
  return reinterpret_cast<TF_Operation*>(node);
}

inline graph::Output FromC(TF_Output output) { return {ToNode(output.oper), output.index}; }
inline TF_Output ToC(graph::Output output) { return {ToOperation(output.node), output.index}; }

inline std::vector<graph::Output> ToOutputs(const TF_Output* outputs, int count) {
  return ListOf<graph::Output>(outputs, count, FromC);
}
inline std::vector<graph::Node*> ToNodes(const TF_Operation* const* operations, int count) {
  return ListOf<graph::Node*>(operations, count, ToNode);
}

// Guard for a body that takes the graph, which is locked meanwhile.
template <typename Body>
auto WithGraph(const TF_Graph* graph, TF_Status* status, Body&& body) {
  return Guard(status, [&] {
    const auto lock = graph->graph->Lock();
    return body(*graph->graph);
  });
}

// Takes a FunctionDef. Throws a Failure.
graph::FunctionRef ParseFunction(std::string_view bytes);

// How many tensors the argument of this name stands for. Throws a Failure.
int LengthOf(std::vector<ops::ArgDef> ops::Signature::* side, const char* name,
             const proto::Node& node, const graph::OpType& type);

TF_AttrType ToAttrType(ops::AttrDef::Kind kind);

}  // namespace weir::c

#endif  // WEIR_RUNTIME_API_C_GRAPHS_H_
