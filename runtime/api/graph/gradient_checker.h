// Compares the gradients that AddGradients builds with central differences.

#ifndef WEIR_RUNTIME_API_GRAPH_GRADIENT_CHECKER_H_
#define WEIR_RUNTIME_API_GRAPH_GRADIENT_CHECKER_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/graph/graph.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::graph {

struct GradientCheck {
  // The tensors to differentiate, and those to differentiate by with the values at which to do so.
  // All have a floating-point or a complex dtype.
  std::vector<Output> ys;
  std::vector<std::pair<Output, Tensor>> xs;
  // The values of the graph's other placeholders.
  std::vector<std::pair<Output, Tensor>> feeds;
  // How far each element moves either way. Zero picks a distance that suits the dtypes.
  double delta = 0;
};

// The entry of the Jacobians in which the two methods differ most. A NaN counts as infinitely far.
struct GradientError {
  // Relative where the entry is larger than one, and else absolute.
  double error = 0;
  double symbolic = 0;
  double numeric = 0;
  // "d y:0[3] / d x:0[1]". A complex element has two positions.
  std::string entry;
};

// Adds the gradients to `graph`, and runs it once for each element of a y and twice for each of an
// x. Fails, naming the tensor and both shapes, if a value or a gradient does not have its x's
// shape.
Result<GradientError> CheckGradients(const std::shared_ptr<Graph>& graph,
                                     const GradientCheck& check);

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_GRADIENT_CHECKER_H_
