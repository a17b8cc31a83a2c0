#include "compiler/transforms/analysis/node_facts.h"

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/ops/fact_inference.h"

namespace weir {
namespace {

using ops::InferredShape;
using ops::TensorFacts;

mlir::TensorType TypeOf(const InferredShape& shape, mlir::Type element) {
  return tf::ToTensorType(shape.is_ranked() ? PartialShape{shape.dims()} : PartialShape{}, element);
}

// Spells out all that the answer for an op depends on.
class Question {
 public:
  Question(mlir::Operation* op, const Facts& operands) {
    Add(op->getName().getAsOpaquePointer());
    Add(op->getAttrDictionary().getAsOpaquePointer());
    Add(op->getNumResults());
    for (const mlir::Type type : op->getResultTypes()) {
      Add(type.getAsOpaquePointer());
    }
    for (const TensorFacts& facts : operands) {
      AddFacts(facts);
    }
  }

  std::string Take() { return std::move(bytes_); }

 private:
  template <typename T>
  void Add(T value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    bytes_.append(bytes.data(), bytes.size());
  }

  void AddTensor(DType dtype, const InferredShape& shape) {
    Add(dtype);
    Add(shape.rank());
    for (const int64_t size : shape.dims()) {
      Add(size);
    }
  }

  void AddFacts(const TensorFacts& facts) {
    AddTensor(facts.dtype, facts.shape);
    Add(facts.handle.has_value());
    if (facts.handle) {
      AddTensor(facts.handle->dtype, facts.handle->shape);
    }
    Add(facts.contents.has_value());
    if (facts.contents) {
      for (const std::optional<int64_t>& element : *facts.contents) {
        Add(element.has_value());
        Add(element.value_or(0));
      }
    }
  }

  std::string bytes_;
};

TensorFacts FactsOfConstant(mlir::ElementsAttr value) {
  TensorFacts facts = FactsOfType(value.getType());
  if (!facts.may_have_contents()) {
    return facts;
  }
  const Result<Tensor> tensor = tf::ToTensor(value);
  return tensor.ok() ? ops::FactsOf(*tensor) : facts;
}

Facts Infer(mlir::Operation* op, const ops::OpDef& def, const Facts& operands) {
  const Result<Facts> results = Capture(
      [&] { return ops::InferFacts(op->getContext(), def, tf::AttributesOf(op, def), operands); });
  return results.ok() && results->size() == op->getNumResults()
             ? *results
             : FactsOfTypes(op->getResultTypes());
}

}  // namespace

TensorFacts FactsOfType(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
  if (!tensor) {
    return {.dtype = DType::kInvalid, .shape = {}};
  }
  TensorFacts facts{.dtype = tf::DTypeOf(type).value_or(DType::kInvalid),
                    .shape = tf::ShapeOf(tensor)};
  if (const mlir::TensorType held = tf_type::SubtypeOf(type)) {
    if (const std::optional<DType> dtype = tf::DTypeOf(held)) {
      facts.handle = {.dtype = *dtype, .shape = tf::ShapeOf(held)};
    }
  }
  return facts;
}

Facts FactsOfTypes(mlir::TypeRange types) {
  Facts facts;
  facts.reserve(types.size());
  for (const mlir::Type type : types) {
    facts.push_back(FactsOfType(type));
  }
  return facts;
}

TensorFacts Constrain(TensorFacts facts, mlir::Type type) {
  TensorFacts declared = FactsOfType(type);
  std::optional<InferredShape> shape = ops::Intersect(facts.shape, declared.shape);
  if (!shape || facts.dtype != declared.dtype || declared.dtype == DType::kInvalid ||
      tf_type::IsRef(type)) {
    return declared;
  }
  facts.shape = *std::move(shape);
  if (declared.handle) {
    if (facts.handle && facts.handle->dtype == declared.handle->dtype) {
      declared.handle->shape = ops::Intersect(facts.handle->shape, declared.handle->shape)
                                   .value_or(declared.handle->shape);
    }
    facts.handle = declared.handle;
  }
  return facts;
}

mlir::Type RefinedType(mlir::Type type, const TensorFacts& facts) {
  if (facts.dtype == DType::kInvalid) {
    return type;
  }
  mlir::MLIRContext* context = type.getContext();
  mlir::Type element = mlir::getElementTypeOrSelf(type);
  if (facts.handle && (tf_type::IsResource(type) || tf_type::IsVariant(type))) {
    const mlir::TensorType held =
        TypeOf(facts.handle->shape, tf::ElementType(facts.handle->dtype, context));
    element = tf_type::IsResource(type) ? mlir::Type(tf_type::ResourceType::get(context, held))
                                        : tf_type::VariantType::get(context, held);
  }
  return TypeOf(facts.shape, element);
}

Facts NodeInference::ResultsOf(mlir::Operation* op, const Facts& operands) {
  if (auto constant = llvm::dyn_cast<tf::ConstOp>(op)) {
    return {FactsOfConstant(constant.getValue())};
  }
  const ops::OpDef* def = tf::DefinitionOf(op);
  if (def == nullptr || op->getNumResults() == 0) {
    return FactsOfTypes(op->getResultTypes());
  }
  const auto [answer, is_new] = answers_.try_emplace(Question(op, operands).Take());
  if (is_new) {
    answer->second = Infer(op, *def, operands);
  }
  return answer->second;
}

}  // namespace weir
