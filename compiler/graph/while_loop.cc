#include "compiler/graph/while_loop.h"

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/graph/import.h"

namespace weir::graph {
namespace {

using Outputs = std::vector<Output>;

constexpr int kIfFalse = 0;
constexpr int kIfTrue = 1;

// `pivot` brings the part's constants into the loop's frame.
Outputs Copy(const LoopPart& part, const Outputs& inputs, Node* pivot, const std::string& prefix,
             Graph& graph) {
  ImportOptions options = {.prefix = prefix, .control_inputs = {pivot}};
  for (size_t index = 0; index < inputs.size(); ++index) {
    options.replacements[{part.inputs[index].node->name()}] = inputs[index];
  }
  for (const Output output : part.outputs) {
    part.graph.RequireOwn(output);
    options.return_outputs.push_back({output.node->name(), output.index});
  }
  return ImportCopy(part.graph, options, graph).outputs;
}

Outputs Build(const std::string& scope, std::span<const Output> initial, const LoopPart& condition,
              const LoopPart& body, Graph& graph) {
  const auto add = [&](const char* op, size_t index, Outputs inputs,
                       const Attributes& attributes = {}) {
    const std::string name =
        index == 0 ? StrCat(scope, "/", op) : StrCat(scope, "/", op, "_", index);
    return Output{&graph.Add(NodeDraft(op, name, attributes), {std::move(inputs)})};
  };

  Outputs merged;
  for (size_t index = 0; index < initial.size(); ++index) {
    const Output entered = add("Enter", index, {initial[index]}, {{"frame_name", scope}});
    merged.push_back(
        add("Merge", index, {entered, {}}, {{"T", TypeOf(entered).dtype}, {"N", int64_t{2}}}));
  }

  const Output test = Copy(condition, merged, merged[0].node, scope + "/cond", graph).front();
  const ops::InferredShape shape = graph.FactsOf(test).shape;
  Require(TypeOf(test).dtype == DType::kBool && shape.rank() <= 0, "the condition of loop '", scope,
          "' must be a boolean scalar");
  const Output go_on = add("LoopCond", 0, {test});

  Outputs current;
  Outputs last;
  for (size_t index = 0; index < initial.size(); ++index) {
    Node* fork = add("Switch", index, {merged[index], go_on}).node;
    current.push_back(add("Identity", index, {{fork, kIfTrue}}));
    last.push_back(add("Exit", index, {{fork, kIfFalse}}));
  }

  const Outputs next = Copy(body, current, current[0].node, scope + "/body", graph);
  for (size_t index = 0; index < initial.size(); ++index) {
    graph.SetInput({merged[index].node, 1}, add("NextIteration", index, {next[index]}));
  }
  return last;
}

}  // namespace

Outputs AddLoopInputs(Graph& outer, std::span<const Output> variables, const std::string& name,
                      Graph& part) {
  Outputs inputs;
  for (const Output variable : variables) {
    const ops::TensorFacts facts = outer.FactsOf(variable);
    NodeDraft draft("Placeholder", StrCat(name, inputs.size()), {{"dtype", facts.dtype}});
    inputs.push_back({&part.Add(std::move(draft), {})});
    if (facts.shape.is_ranked()) part.RefineShape(inputs.back(), {facts.shape.dims()});
  }
  return inputs;
}

Outputs AddWhileLoop(const std::string& name, std::span<const Output> initial,
                     const LoopPart& condition, const LoopPart& body, Graph& graph) {
  Require(!initial.empty(), "a loop needs at least one variable");
  Outputs last;
  graph.Atomically([&] { last = Build(graph.UnusedName(name), initial, condition, body, graph); });
  return last;
}

}  // namespace weir::graph
