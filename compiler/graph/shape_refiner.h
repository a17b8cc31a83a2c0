// Infers what is known of the tensors of a growing graph, in the order of its nodes and only as far
// as anyone asks. Errors are thrown as a Failure.

#ifndef WEIR_COMPILER_GRAPH_SHAPE_REFINER_H_
#define WEIR_COMPILER_GRAPH_SHAPE_REFINER_H_

#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/ops/tensor_facts.h"

namespace mlir {
class MLIRContext;
}  // namespace mlir

namespace weir::graph {

class Graph;
class Node;

class ShapeRefiner {
 public:
  ShapeRefiner();
  ~ShapeRefiner();

  // One for each output.
  const std::vector<ops::TensorFacts>& FactsOf(const Graph& graph, const Node& node);

  // Fails if the node can never run, whatever the unknown sizes of its inputs are.
  void Check(const Graph& graph, const Node& node);

  // Fails if `shape` contradicts what is known.
  void Refine(const Graph& graph, const Node& node, int output, const PartialShape& shape);

  // For a node that is not inferred yet.
  void Hint(const Node& node, std::vector<PartialShape> shapes);

  // Forgets all but the first nodes.
  void Truncate(size_t size);

 private:
  void InferFirst(const Graph& graph, size_t count);
  std::vector<ops::TensorFacts> InputFacts(const Node& node) const;
  std::vector<ops::TensorFacts> Infer(const Graph& graph, const Node& node);
  mlir::MLIRContext* context();

  // By the nodes' ids.
  std::vector<std::vector<ops::TensorFacts>> facts_;
  std::map<int, std::vector<PartialShape>> hints_;
  std::unique_ptr<mlir::MLIRContext> context_;
};

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_SHAPE_REFINER_H_
