#include "compiler/ops/shape_inference.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/core/status.h"

namespace weir::ops {
namespace {

// An unknown size that meets a known one other than 1 must be that size, or 1.
int64_t BroadcastSizes(int64_t a, int64_t b) {
  if (a == 1 || b == 1) {
    return a == 1 ? b : a;
  }
  Require(a == b || std::min(a, b) == kUnknown, "incompatible sizes ", a, " and ", b);
  return std::max(a, b);
}

InferredShape Broadcast(const InferredShape& a, const InferredShape& b) {
  if (!a.is_ranked() || !b.is_ranked()) {
    return {};
  }
  std::vector<int64_t> dims = a.rank() >= b.rank() ? a.dims() : b.dims();
  for (int64_t back = 1; back <= std::min(a.rank(), b.rank()); ++back) {
    dims[dims.size() - back] = BroadcastSizes(a.dim(-back), b.dim(-back));
  }
  return dims;
}

}  // namespace

ShapeInference::ShapeInference(const OpDef& def, const Attributes& attributes,
                               const std::vector<TensorFacts>& inputs)
    : def_(def),
      attributes_(attributes),
      inputs_(inputs),
      ranges_(def.signature().InputRanges(attributes)) {
  const int64_t expected = ranges_.empty() ? 0 : ranges_.back().first + ranges_.back().count;
  Require(std::ssize(inputs) == expected, "expected ", expected, " inputs, but got ",
          inputs.size());
  for (const DType dtype : def.signature().OutputDTypes(attributes)) {
    outputs_.emplace_back().dtype = dtype;
  }
}

const TensorFacts& ShapeInference::InputFacts(int index) const {
  Require(index >= 0 && index < std::ssize(ranges_) && ranges_[index].count > 0,
          "there is no input ", index);
  return inputs_[ranges_[index].first];
}

std::vector<InferredShape> ShapeInference::InputList(int index) const {
  Require(index >= 0 && index < std::ssize(ranges_), "there is no input ", index);
  std::vector<InferredShape> shapes;
  shapes.reserve(ranges_[index].count);
  for (int64_t i = 0; i < ranges_[index].count; ++i) {
    shapes.push_back(inputs_[ranges_[index].first + i].shape);
  }
  return shapes;
}

std::optional<std::vector<int64_t>> ShapeInference::InputInts(int index) const {
  const TensorFacts& input = InputFacts(index);
  if (!input.contents) {
    return std::nullopt;
  }
  std::vector<int64_t> values;
  for (const std::optional<int64_t>& element : *input.contents) {
    if (!element) {
      return std::nullopt;
    }
    values.push_back(*element);
  }
  return values;
}

std::optional<int64_t> ShapeInference::InputInt(int index) const {
  const std::optional<std::vector<int64_t>> values = InputInts(index);
  return values && values->size() == 1 ? std::optional(values->front()) : std::nullopt;
}

InferredShape ShapeInference::InputAsShape(int index) const {
  const TensorFacts& input = InputFacts(index);
  if (input.shape.rank() != 1) {
    return {};
  }
  if (!input.contents) {
    return InferredShape::OfRank(input.shape.dim(0));
  }
  std::vector<int64_t> dims;
  for (const std::optional<int64_t>& element : *input.contents) {
    dims.push_back(element.value_or(kUnknown));
  }
  return dims;
}

TensorFacts& ShapeInference::OutputFacts(int64_t index) {
  Require(index >= 0 && index < num_outputs(), "there is no output ", index);
  return outputs_[index];
}

void ShapeInference::SetOutput(int64_t index, InferredShape shape) {
  OutputFacts(index).shape = std::move(shape);
}

void ShapeInference::SetAllOutputs(const InferredShape& shape) {
  for (TensorFacts& output : outputs_) {
    output.shape = shape;
  }
}

void SameAsInput(ShapeInference& op) { op.SetAllOutputs(op.Input(0)); }

void BroadcastOfInputs(ShapeInference& op) {
  InferredShape shape = InferredShape::Scalar();
  for (const TensorFacts& input : op.inputs()) {
    shape = Broadcast(shape, input.shape);
  }
  op.SetAllOutputs(shape);
}

void ScalarOutputs(ShapeInference& op) { op.SetAllOutputs(InferredShape::Scalar()); }

ShapeFn OutputsOfRank(int64_t rank) {
  return [rank](ShapeInference& op) { op.SetAllOutputs(InferredShape::OfRank(rank)); };
}

ShapeFn ShapeFromInput(int index) {
  return [index](ShapeInference& op) { op.SetAllOutputs(op.InputAsShape(index)); };
}

}  // namespace weir::ops
