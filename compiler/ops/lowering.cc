#include "compiler/ops/lowering.h"

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/core/max_rank.h"
#include "runtime/core/quantized_storage.h"

namespace weir::ops {
namespace {

// The dtype of a value that has a lowered form.
DType DTypeOf(const Lowered& value) { return value.list ? DType::kVariant : value.array.dtype(); }

Array AsArray(const Lowered& value, const std::string& input) {
  if (value.array.is_null()) {
    Unsupported("input '", input, "' is not a tensor of numbers");
  }
  return value.array;
}

void VerifyRanks(const std::vector<Lowered>& values) {
  for (const Lowered& value : values) {
    Require(value.array.is_null() || value.array.rank() <= kMaxRank, "a shape has more than ",
            kMaxRank, " dimensions");
  }
}

void VerifyInputs(const OpDef& def, const Attributes& attributes,
                  const std::vector<Lowered>& inputs) {
  const std::vector<DType> dtypes = def.signature().InputDTypes(attributes);
  Require(inputs.size() == dtypes.size(), "expected ", dtypes.size(), " inputs, but got ",
          inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].list || !inputs[i].array.is_null()) {
      Require(DTypeOf(inputs[i]) == AsStored(dtypes[i]), "input ", i, " must be ", dtypes[i],
              ", but is ", DTypeOf(inputs[i]));
    }
  }
}

void VerifyResults(const OpDef& def, const Attributes& attributes,
                   const std::vector<Lowered>& results) {
  const std::vector<DType> dtypes = def.signature().OutputDTypes(attributes);
  Require(results.size() == dtypes.size(), "it gives ", results.size(), " results, but declares ",
          dtypes.size());
  for (size_t i = 0; i < results.size(); ++i) {
    Require(DTypeOf(results[i]) == AsStored(dtypes[i]), "result ", i, " is ", DTypeOf(results[i]),
            ", but is declared as ", dtypes[i]);
  }
}

}  // namespace

Results::Results(Array array) : values_{{.array = array, .list = nullptr}} {}

Results::Results(const Arrays& arrays) {
  for (const Array array : arrays) {
    values_.push_back({.array = array, .list = nullptr});
  }
}

Lowering::Lowering(hlo::Builder& builder, const OpDef& def, const Attributes& attributes,
                   const std::vector<Lowered>& inputs, FunctionLowerer* functions)
    : builder_(builder),
      def_(def),
      attributes_(attributes),
      inputs_(inputs),
      functions_(functions),
      ranges_(def.signature().InputRanges(attributes)) {}

const std::string& Lowering::InputName(int index) const {
  Require(index >= 0 && index < std::ssize(ranges_), "there is no input ", index);
  return def_.signature().inputs[index].name;
}

std::vector<Lowered> Lowering::InputValues(int index) const {
  InputName(index);
  const auto first = inputs_.begin() + ranges_[index].first;
  return {first, first + ranges_[index].count};
}

Array Lowering::Input(int index) const {
  const std::string& name = InputName(index);
  Require(ranges_[index].count == 1, "input '", name, "' is a list");
  return AsArray(inputs_[ranges_[index].first], name);
}

Arrays Lowering::InputList(int index) const {
  Arrays arrays;
  for (const Lowered& value : InputValues(index)) {
    arrays.push_back(AsArray(value, InputName(index)));
  }
  return arrays;
}

Array Lowering::InputOfRank(int index, int64_t rank) const {
  const Array x = Input(index);
  Require(x.rank() == rank, "input '", InputName(index), "' must have rank ", rank, ", but is ", x);
  return x;
}

Array Lowering::InputOfMinRank(int index, int64_t rank) const {
  const Array x = Input(index);
  Require(x.rank() >= rank, "input '", InputName(index), "' must have rank ", rank,
          " or more, but is ", x);
  return x;
}

Array Lowering::InputOfOneElement(int index) const {
  const Array x = Input(index);
  Require(x.elements() == 1, "input '", InputName(index), "' must be a scalar, but is ", x);
  return x;
}

Dim Lowering::InputDim(int index) const { return hlo::EvaluateDims(InputOfOneElement(index))[0]; }

double Lowering::InputFloat(int index) const {
  return hlo::Evaluate(InputOfOneElement(index)).ToDoubles().front();
}

DType Lowering::OutputDType(int index) const {
  const std::vector<DType> dtypes = def_.signature().OutputDTypes(attributes_);
  Require(index >= 0 && index < std::ssize(dtypes), "there is no output ", index);
  return AsStored(dtypes[index]);
}

int64_t Lowering::num_outputs() const {
  return std::ssize(def_.signature().OutputDTypes(attributes_));
}

FunctionLowerer& Lowering::functions() const {
  if (functions_ == nullptr) {
    Unsupported("its functions are not available");
  }
  return *functions_;
}

std::vector<Lowered> LowerNode(hlo::Builder& builder, const OpDef& def,
                               const Attributes& attributes, const std::vector<Lowered>& inputs,
                               FunctionLowerer* functions) {
  def.signature().Verify(attributes);
  if (!def.CanLower(attributes)) {
    Unsupported(def.lower_fn() ? "it has no compiled form for these dtypes and attributes"
                               : "it has no compiled form");
  }
  VerifyInputs(def, attributes, inputs);
  VerifyRanks(inputs);
  Lowering lowering(builder, def, attributes, inputs, functions);
  const Results results = def.lower_fn()(lowering);
  VerifyResults(def, attributes, results.values());
  VerifyRanks(results.values());
  return results.values();
}

}  // namespace weir::ops
