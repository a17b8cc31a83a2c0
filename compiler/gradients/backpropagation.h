// Adds the nodes that compute gradients to a graph.

#ifndef WEIR_COMPILER_GRADIENTS_BACKPROPAGATION_H_
#define WEIR_COMPILER_GRADIENTS_BACKPROPAGATION_H_

#include <span>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"

namespace weir::gradients {

// The gradients, by each of `xs`, of the sum of all the elements of `ys`, each weighted by its
// element of `seeds`. Without seeds, the weights are one. A gradient that is zero because nothing
// flows back to its x, as through StopGradient, has no node. That of a variable's handle is that of
// its value.
//
// The new nodes' names start with `scope`, which must not be in use. Throws a Failure and leaves
// the graph as it was if no y depends on some x, or if an op on the way has no gradient.
std::vector<graph::Output> AddGradients(graph::Graph& graph, const std::string& scope,
                                        std::span<const graph::Output> ys,
                                        std::span<const graph::Output> xs,
                                        std::span<const graph::Output> seeds = {});

}  // namespace weir::gradients

#endif  // WEIR_COMPILER_GRADIENTS_BACKPROPAGATION_H_
