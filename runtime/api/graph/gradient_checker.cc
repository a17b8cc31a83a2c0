#include "runtime/api/graph/gradient_checker.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "compiler/gradients/backpropagation.h"
#include "runtime/api/graph/graph_session.h"

namespace weir::graph {
namespace {

// Rounding and truncation err about equally at these.
constexpr double kDoubleDelta = 1e-5;
constexpr double kSingleDelta = 1.0 / 128;

// A complex element gives two.
std::vector<double> NumbersOf(const Tensor& tensor) {
  if (!IsComplex(tensor.dtype())) return tensor.ToDoubles();
  return tensor.Reinterpreted(ComponentType(tensor.dtype()), {2 * tensor.size()}).ToDoubles();
}

Tensor TensorLike(const Tensor& pattern, std::span<const double> numbers) {
  return Tensor::FromDoubles(ComponentType(pattern.dtype()), {std::ssize(numbers)}, numbers)
      .Reinterpreted(pattern.dtype(), pattern.shape());
}

// Rows are the numbers of all ys, and columns those of all xs.
using Jacobian = std::vector<std::vector<double>>;

class Checker {
 public:
  Checker(const std::shared_ptr<Graph>& graph, const GradientCheck& check)
      : graph_(*graph),
        check_(check),
        session_(graph, {.threads = 1, .engine = Engine::kReference}) {
    forward_ = {.feeds = check.xs, .fetches = check.ys};
    forward_.feeds.insert(forward_.feeds.end(), check.feeds.begin(), check.feeds.end());
  }

  GradientError Run() {
    for (const auto& [x, value] : check_.xs) {
      const auto lock = graph_.Lock();
      const ops::InferredShape shape = graph_.FactsOf(x).shape;
      Require(shape.Admits(value.shape()), "'", x, "' has shape ", shape.dims(),
              ", but its value has shape ", value.shape());
      Note(x, value, column_names_);
    }
    ys_ = session_.Run(forward_).value();
    for (size_t index = 0; index < ys_.size(); ++index)
      Note(check_.ys[index], ys_[index], row_names_);
    return Compare(Symbolic(), Numeric());
  }

 private:
  void Note(Output output, const Tensor& value, std::vector<std::string>& names) {
    const DType component = ComponentType(value.dtype());
    Require(IsFloat(component), "'", output, "' is ", value.dtype(), ", which has no gradient");
    is_double_ &= component == DType::kFloat64;
    const size_t count = NumbersOf(value).size();
    for (size_t index = 0; index < count; ++index) names.push_back(StrCat(output, "[", index, "]"));
  }

  // Its last feeds are the gradients of the ys, which are zero.
  Step AddBackwardStep() {
    const auto lock = graph_.Lock();
    Step step = {.feeds = forward_.feeds};
    std::vector<Output> seeds;
    for (const Tensor& y : ys_) {
      const Attributes attributes = {{"dtype", y.dtype()}, {"shape", PartialShape{y.shape()}}};
      seeds.push_back(
          {&graph_.Add(NodeDraft("Placeholder", graph_.UnusedName("seed"), attributes), {})});
      step.feeds.emplace_back(seeds.back(), Tensor(y.dtype(), y.shape()));
    }
    std::vector<Output> xs;
    for (const auto& [x, value] : check_.xs) xs.push_back(x);
    gradients_ =
        gradients::AddGradients(graph_, graph_.UnusedName("gradients"), check_.ys, xs, seeds);
    std::ranges::copy_if(gradients_, std::back_inserter(step.fetches), &Output::node);
    return step;
  }

  std::vector<double> RowOf(const Step& backward) {
    const std::vector<Tensor> values =
        backward.fetches.empty() ? std::vector<Tensor>() : session_.Run(backward).value();
    auto next = values.begin();
    std::vector<double> row;
    for (size_t index = 0; index < gradients_.size(); ++index) {
      const auto& [x, value] = check_.xs[index];
      const Tensor gradient =
          gradients_[index].node ? *next++ : Tensor(value.dtype(), value.shape());
      Require(gradient.shape() == value.shape() && gradient.dtype() == value.dtype(),
              "the gradient for '", x, "' is ", gradient, ", but '", x, "' is ", value);
      const std::vector<double> numbers = NumbersOf(gradient);
      row.insert(row.end(), numbers.begin(), numbers.end());
    }
    return row;
  }

  Jacobian Symbolic() {
    Step backward = AddBackwardStep();
    Jacobian jacobian;
    for (auto& [seed, value] : std::span(backward.feeds).last(ys_.size())) {
      const Tensor zeros = value;
      std::vector<double> numbers = NumbersOf(zeros);
      for (double& number : numbers) {
        number = 1;
        value = TensorLike(zeros, numbers);
        jacobian.push_back(RowOf(backward));
        number = 0;
      }
      value = zeros;
    }
    return jacobian;
  }

  // Where one number of an x lands when it moves, and the numbers of all ys there.
  std::pair<double, std::vector<double>> Probe(size_t x, size_t position, double distance) {
    Step step = forward_;
    Tensor& value = step.feeds[x].second;
    std::vector<double> numbers = NumbersOf(value);
    numbers[position] += distance;
    value = TensorLike(value, numbers);

    std::vector<double> column;
    for (const Tensor& y : session_.Run(step).value()) {
      std::ranges::copy(NumbersOf(y), std::back_inserter(column));
    }
    Require(column.size() == row_names_.size(), "the ys change their shapes when '",
            step.feeds[x].first, "' moves");
    return {NumbersOf(value)[position], column};
  }

  Jacobian Numeric() {
    const double delta = check_.delta != 0 ? check_.delta
                         : is_double_      ? kDoubleDelta
                                           : kSingleDelta;
    Jacobian jacobian(row_names_.size());
    for (size_t x = 0; x < check_.xs.size(); ++x) {
      const size_t count = NumbersOf(check_.xs[x].second).size();
      for (size_t position = 0; position < count; ++position) {
        const auto [low, below] = Probe(x, position, -delta);
        const auto [high, above] = Probe(x, position, delta);
        for (size_t row = 0; row < jacobian.size(); ++row) {
          jacobian[row].push_back((above[row] - below[row]) / (high - low));
        }
      }
    }
    return jacobian;
  }

  GradientError Compare(const Jacobian& symbolic, const Jacobian& numeric) const {
    GradientError worst;
    for (size_t row = 0; row < row_names_.size(); ++row) {
      for (size_t column = 0; column < column_names_.size(); ++column) {
        const double built = symbolic[row][column];
        const double measured = numeric[row][column];
        double error = std::abs(built - measured) / std::max(1.0, std::abs(measured));
        if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
        if (error <= worst.error) continue;
        worst = {error, built, measured,
                 StrCat("d ", row_names_[row], " / d ", column_names_[column])};
      }
    }
    return worst;
  }

  Graph& graph_;
  const GradientCheck& check_;
  GraphSession session_;
  Step forward_;
  std::vector<Tensor> ys_;
  // One for each x; without a node if it is zero.
  std::vector<Output> gradients_;
  std::vector<std::string> row_names_;
  std::vector<std::string> column_names_;
  bool is_double_ = true;
};

}  // namespace

Result<GradientError> CheckGradients(const std::shared_ptr<Graph>& graph,
                                     const GradientCheck& check) {
  return Capture([&] { return Checker(graph, check).Run(); });
}

}  // namespace weir::graph
