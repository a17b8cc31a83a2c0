#include "compiler/gradients/value.h"

#include <algorithm>
#include <array>
#include <utility>

namespace weir::gradients {

std::string Scope::NewName(std::string_view stem) {
  const int count = counts_[std::string(stem)]++;
  return count == 0 ? StrCat(prefix_, "/", stem) : StrCat(prefix_, "/", stem, "_", count);
}

Value::Value(const Ints& vector)
    : constant_(Tensor::FromIntegers(DType::kInt32, {std::ssize(vector)}, vector)) {}

graph::Output Value::AddTo(Scope& scope) const {
  if (scope_ != nullptr) return output_;
  const Attributes attributes = {{"value", constant_}, {"dtype", constant_.dtype()}};
  return {&scope.graph().Add({"Const", scope.NewName("Const"), attributes}, {})};
}

DType Value::dtype() const { return scope_ != nullptr ? TypeOf(output_).dtype : constant_.dtype(); }

ops::InferredShape Value::shape() const {
  return scope_ != nullptr ? scope_->graph().FactsOf(output_).shape : constant_.shape();
}

std::optional<int64_t> Value::AsKnownInteger() const {
  const ops::TensorFacts facts =
      scope_ != nullptr ? scope_->graph().FactsOf(output_) : ops::FactsOf(constant_);
  return facts.contents && facts.contents->size() == 1 ? facts.contents->front() : std::nullopt;
}

Values Outputs(std::string_view op, const Values& inputs, const Attributes& attributes) {
  const auto anchor = std::ranges::find_if(inputs, &Value::scope);
  Require(anchor != inputs.end(), "no input of ", op, " is in a graph");
  Scope& scope = *anchor->scope();

  graph::NodeInputs operands;
  for (const Value& input : inputs) operands.data.push_back(input.AddTo(scope));
  graph::Node& node = scope.graph().Add({op, scope.NewName(op), attributes}, std::move(operands));
  Values outputs;
  for (int index = 0; index < node.num_outputs(); ++index)
    outputs.emplace_back(scope, graph::Output{&node, index});
  return outputs;
}

Value Op(std::string_view op, const Values& inputs, const Attributes& attributes) {
  return Outputs(op, inputs, attributes).front();
}

Value ScalarLike(const Value& pattern, double number) {
  return Tensor::FromDoubles(pattern.dtype(), {}, std::array{number});
}

Value operator-(const Value& x) { return Op("Neg", {x}); }
Value operator+(const Value& x, const Value& y) { return Op("AddV2", {x, y}); }
Value operator-(const Value& x, const Value& y) { return Op("Sub", {x, y}); }
Value operator*(const Value& x, const Value& y) { return Op("Mul", {x, y}); }
Value operator/(const Value& x, const Value& y) {
  return Op(IsInteger(x.dtype()) ? "FloorDiv" : "RealDiv", {x, y});
}

Value Cast(const Value& x, DType dtype) {
  return x.dtype() == dtype ? x : Op("Cast", {x}, {{"DstT", dtype}});
}

Value Conj(const Value& x) { return IsComplex(x.dtype()) ? Op("Conj", {x}) : x; }

Value Masked(const Value& condition, const Value& x) {
  return Op("SelectV2", {condition, x, ScalarLike(x, 0)});
}

Value Sum(const Value& x, const Value& axes, bool keep_dims) {
  return Op("Sum", {x, axes}, {{"keep_dims", keep_dims}});
}

Value SumOfAll(const Value& x) { return Sum(Op("Reshape", {x, Ints{-1}}), 0); }

Value DimOf(const Value& x, int axis) {
  return Op("StridedSlice", {ShapeOf(x), Ints{axis}, Ints{axis + 1}, Ints{1}},
            {{"shrink_axis_mask", int64_t{1}}});
}

Value Unbroadcast(const Value& gradient, const Value& operand) {
  const ops::InferredShape shape = operand.shape();
  if (shape.is_static() && shape == gradient.shape()) return gradient;
  const Value axes = Op("BroadcastGradientArgs", {ShapeOf(operand), ShapeOf(gradient)});
  return ReshapeLike(Sum(gradient, axes), operand);
}

}  // namespace weir::gradients
