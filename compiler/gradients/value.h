// Expressions over the tensors of a graph. Each operation adds a node, or throws a Failure.

#ifndef WEIR_COMPILER_GRADIENTS_VALUE_H_
#define WEIR_COMPILER_GRADIENTS_VALUE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/graph/graph.h"

namespace weir::gradients {

using Ints = std::vector<int64_t>;

// Where new nodes go, and what their names start with.
class Scope {
 public:
  Scope(graph::Graph& graph, std::string prefix) : graph_(graph), prefix_(std::move(prefix)) {}

  graph::Graph& graph() const { return graph_; }

  // The prefix and `stem`, with a number if the stem was used before.
  std::string NewName(std::string_view stem);

 private:
  graph::Graph& graph_;
  std::string prefix_;
  std::map<std::string, int, std::less<>> counts_;
};

// A tensor of the graph, a constant that becomes one when it is used, or nothing. As a gradient,
// nothing stands for zero.
class Value {
 public:
  Value() = default;
  Value(Scope& scope, graph::Output output) : scope_(&scope), output_(output) {}

  // NOLINTBEGIN(google-explicit-constructor)
  Value(Tensor constant) : constant_(std::move(constant)) {}
  // These make int32 constants.
  Value(int scalar) : constant_(Tensor::Scalar(scalar)) {}
  Value(const Ints& vector);
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return scope_ != nullptr || constant_.valid(); }

  // Null for a constant.
  Scope* scope() const { return scope_; }
  graph::Output output() const { return output_; }
  graph::Output AddTo(Scope& scope) const;

  DType dtype() const;

  // What is known while the graph is built.
  ops::InferredShape shape() const;
  std::optional<int64_t> AsKnownInteger() const;

 private:
  Scope* scope_ = nullptr;
  graph::Output output_;
  Tensor constant_;
};

using Values = std::vector<Value>;

// The outputs of a new node, or its first. At least one input must be in the graph.
Values Outputs(std::string_view op, const Values& inputs, const Attributes& attributes = {});
Value Op(std::string_view op, const Values& inputs, const Attributes& attributes = {});

// A scalar with the dtype of `pattern`.
Value ScalarLike(const Value& pattern, double number);

Value operator-(const Value& x);
Value operator+(const Value& x, const Value& y);
Value operator-(const Value& x, const Value& y);
Value operator*(const Value& x, const Value& y);
// Integers round down.
Value operator/(const Value& x, const Value& y);
inline Value operator+(const Value& x, double y) { return x + ScalarLike(x, y); }
inline Value operator-(const Value& x, double y) { return x - ScalarLike(x, y); }
inline Value operator*(const Value& x, double y) { return x * ScalarLike(x, y); }
inline Value operator-(double x, const Value& y) { return ScalarLike(y, x) - y; }
inline Value operator/(double x, const Value& y) { return ScalarLike(y, x) / y; }

// These add nothing where they would change nothing.
Value Cast(const Value& x, DType dtype);
Value Conj(const Value& x);
inline Value Int32(const Value& x) { return Cast(x, DType::kInt32); }

inline Value ShapeOf(const Value& x) { return Op("Shape", {x}); }
inline Value RankOf(const Value& x) { return Op("Rank", {x}); }
inline Value SizeOf(const Value& x) { return Op("Size", {x}); }
inline Value ZerosLike(const Value& x) { return Op("ZerosLike", {x}); }
inline Value Square(const Value& x) { return Op("Square", {x}); }
inline Value Exp(const Value& x) { return Op("Exp", {x}); }
inline Value Log(const Value& x) { return Op("Log", {x}); }
inline Value ReshapeLike(const Value& x, const Value& pattern) {
  return Op("Reshape", {x, ShapeOf(pattern)});
}

// The integers from 0 to `count`.
inline Value Iota(const Value& count) { return Op("Range", {0, count, 1}); }

// `x` where `condition` holds, and zero elsewhere.
Value Masked(const Value& condition, const Value& x);
Value Sum(const Value& x, const Value& axes, bool keep_dims = false);
Value SumOfAll(const Value& x);

// The size of one axis, as a scalar. A negative axis counts from the end.
Value DimOf(const Value& x, int axis);

// Sums `gradient` over the axes along which `operand` was broadcast to it.
Value Unbroadcast(const Value& gradient, const Value& operand);

}  // namespace weir::gradients

#endif  // WEIR_COMPILER_GRADIENTS_VALUE_H_
