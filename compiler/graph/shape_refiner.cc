#include "compiler/graph/shape_refiner.h"

#include <optional>

#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/proto/tensors.h"
#include "compiler/graph/graph.h"
#include "compiler/graph/graph_only_ops.h"
#include "compiler/ops/fact_inference.h"
#include "compiler/ops/shape_inference.h"

namespace weir::graph {
namespace {

using ops::InferredShape;
using ops::TensorFacts;
using Facts = std::vector<TensorFacts>;

Facts UnknownOutputs(const Node& node) {
  Facts facts;
  for (const TensorType type : node.types().outputs) facts.push_back({.dtype = type.dtype});
  return facts;
}

// Reads the elements of small constants only.
TensorFacts FactsOfConstant(const Node& node) {
  const proto::Tensor& value = formats::FindAttr(*node.message(), "value")->tensor();
  const TensorFacts facts = {.dtype = formats::ToDType(value.dtype()),
                             .shape = formats::DimsOf(value.tensor_shape())};
  return facts.may_have_contents() ? ops::FactsOf(formats::ToTensor(value, node.message())) : facts;
}

bool IsGraphOnly(const Node& node) { return GraphOnlyOps().Find(node.op()) != nullptr; }

Facts InferGraphOnly(const Node& node, const Facts& inputs) {
  const ops::OpDef& definition = *node.type().definition;
  const Attributes attributes = node.attributes();
  ops::ShapeInference inference(definition, attributes, inputs);
  if (definition.shape_fn()) definition.shape_fn()(inference);
  return inference.outputs();
}

PartialShape ToPartialShape(const InferredShape& shape) {
  return shape.is_ranked() ? PartialShape{shape.dims()} : PartialShape();
}

}  // namespace

ShapeRefiner::ShapeRefiner() = default;
ShapeRefiner::~ShapeRefiner() = default;

const Facts& ShapeRefiner::FactsOf(const Graph& graph, const Node& node) {
  InferFirst(graph, node.id() + 1);
  return facts_[node.id()];
}

void ShapeRefiner::InferFirst(const Graph& graph, size_t count) {
  while (facts_.size() < count) {
    const Node& node = graph[facts_.size()];
    const Result<Facts> inferred = Capture([&] { return Infer(graph, node); });
    Facts& outputs = facts_.emplace_back(inferred.ok() ? *inferred : UnknownOutputs(node));

    const auto hints = hints_.extract(node.id());
    if (hints.empty()) continue;
    for (const auto [output, hint] : llvm::zip(outputs, hints.mapped())) {
      output.shape = Intersect(output.shape, hint).value_or(output.shape);
    }
  }
}

// Nothing is known of an input that comes later, as at the top of a loop.
Facts ShapeRefiner::InputFacts(const Node& node) const {
  Facts inputs;
  for (const auto [input, type] : llvm::zip(node.inputs(), node.types().inputs)) {
    const bool is_earlier = input.node != nullptr && input.node->id() < node.id();
    inputs.push_back(is_earlier ? facts_[input.node->id()][input.index] : TensorFacts());
    inputs.back().dtype = type.dtype;
  }
  return inputs;
}

Facts ShapeRefiner::Infer(const Graph& graph, const Node& node) {
  const ops::OpDef* definition = node.type().definition;
  if (definition == nullptr) return UnknownOutputs(node);
  if (node.op() == "Const") return {FactsOfConstant(node)};
  if (IsGraphOnly(node)) return InferGraphOnly(node, InputFacts(node));

  Facts outputs = ops::InferFacts(context(), *definition, node.attributes(), InputFacts(node));
  const bool is_old_placeholder =
      node.op() == "Placeholder" && graph.producer() < formats::kScalarPlaceholderVersion;
  return is_old_placeholder && outputs[0].shape.rank() == 0 ? UnknownOutputs(node) : outputs;
}

void ShapeRefiner::Check(const Graph& graph, const Node& node) {
  const ops::OpDef* definition = node.type().definition;
  if (definition == nullptr || node.inputs().empty()) return;
  InferFirst(graph, node.id());
  if (IsGraphOnly(node)) {
    InferGraphOnly(node, InputFacts(node));
  } else {
    ops::RequireFittingShapes(context(), *definition, node.attributes(), InputFacts(node));
  }
}

void ShapeRefiner::Refine(const Graph& graph, const Node& node, int output,
                          const PartialShape& shape) {
  InferFirst(graph, graph.size());
  InferredShape& known = facts_[node.id()][output].shape;
  const std::optional<InferredShape> both = Intersect(known, shape);
  Require(both.has_value(), Describe(node), ": output ", output, " has shape ",
          ToPartialShape(known), ", which contradicts ", shape);
  known = *both;
}

void ShapeRefiner::Hint(const Node& node, std::vector<PartialShape> shapes) {
  hints_[node.id()] = std::move(shapes);
}

void ShapeRefiner::Truncate(size_t size) {
  if (facts_.size() > size) facts_.resize(size);
  hints_.erase(hints_.lower_bound(static_cast<int>(size)), hints_.end());
}

mlir::MLIRContext* ShapeRefiner::context() {
  if (context_ == nullptr) {
    context_ = std::make_unique<mlir::MLIRContext>(mlir::MLIRContext::Threading::DISABLED);
  }
  return context_.get();
}

}  // namespace weir::graph
