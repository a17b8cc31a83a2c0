// Small graphs that between them use every op that has a gradient.

#ifndef WEIR_RUNTIME_API_GRAPH_GRADIENT_CASES_H_
#define WEIR_RUNTIME_API_GRAPH_GRADIENT_CASES_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/gradients/value.h"
#include "runtime/api/graph/gradient_checker.h"

namespace weir::graph {

struct Range {
  double low = -1;
  double high = 1.1;
};

// A graph, and the point at which to check it.
class Example {
 public:
  // A placeholder to differentiate by. Its sizes are left open, and its elements are all different.
  gradients::Value X(const Dims& shape, Range range = {}, DType dtype = DType::kFloat64);
  gradients::Value X(const Tensor& value);
  gradients::Value Float(const Dims& shape, Range range = {}) {
    return X(shape, range, DType::kFloat32);
  }
  gradients::Value Complex(const Dims& shape) { return X(shape, {}, DType::kComplex128); }

  Result<GradientError> Check(const gradients::Values& ys);

  Graph& graph() const { return *graph_; }
  gradients::Scope& scope() { return scope_; }
  bool has_floats() const;

 private:
  std::shared_ptr<Graph> graph_ = std::make_shared<Graph>();
  gradients::Scope scope_{*graph_, "forward"};
  GradientCheck check_;
};

struct GradientCase {
  std::string name;
  std::function<gradients::Values(Example&)> build;
};

std::vector<GradientCase> GradientCases();

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_GRADIENT_CASES_H_
