// What an op's shape function sees of its node, and the shape functions that many ops share.

#ifndef WEIR_COMPILER_OPS_SHAPE_INFERENCE_H_
#define WEIR_COMPILER_OPS_SHAPE_INFERENCE_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ops/op_def.h"
#include "compiler/ops/tensor_facts.h"  // IWYU pragma: export
#include "runtime/core/attributes.h"

namespace weir::ops {

// A shape function states only what holds whenever the op succeeds. It need not look for errors:
// if it throws Failure the outputs stay unknown, and the run reports the fault.
//
// Inputs are numbered as the signature declares them, so a list counts once. Outputs are numbered
// with lists spelled out, and start with nothing known.
class ShapeInference {
 public:
  ShapeInference(const OpDef& def, const Attributes& attributes,
                 const std::vector<TensorFacts>& inputs);

  const InferredShape& Input(int index) const { return InputFacts(index).shape; }
  std::vector<InferredShape> InputList(int index) const;
  const TensorFacts& InputFacts(int index) const;

  // The elements of an integer input, or its only element, if they are all known.
  std::optional<std::vector<int64_t>> InputInts(int index) const;
  std::optional<int64_t> InputInt(int index) const;

  // The shape that an integer vector spells, as far as it is known. Negative sizes are unknown.
  InferredShape InputAsShape(int index) const;

  template <typename T>
  const T& Attr(std::string_view name) const {
    return attributes_.Get<T>(name);
  }
  const Attributes& attributes() const { return attributes_; }
  const std::string& name() const { return def_.name(); }

  int64_t num_outputs() const { return static_cast<int64_t>(outputs_.size()); }
  void SetOutput(int64_t index, InferredShape shape);
  void SetAllOutputs(const InferredShape& shape);

  // To state an output's contents, or what a handle refers to.
  TensorFacts& OutputFacts(int64_t index);

  const std::vector<TensorFacts>& inputs() const { return inputs_; }
  const std::vector<TensorFacts>& outputs() const { return outputs_; }

 private:
  const OpDef& def_;
  const Attributes& attributes_;
  const std::vector<TensorFacts>& inputs_;
  std::vector<ArgRange> ranges_;
  std::vector<TensorFacts> outputs_;
};

// Every output has the shape of the first input.
void SameAsInput(ShapeInference& op);

// Every output has NumPy's broadcast of the shapes of all inputs.
void BroadcastOfInputs(ShapeInference& op);

// Every output is a scalar.
void ScalarOutputs(ShapeInference& op);

// Every output has this rank, and unknown sizes.
ShapeFn OutputsOfRank(int64_t rank);

// Every output has the shape that this input spells.
ShapeFn ShapeFromInput(int index);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_SHAPE_INFERENCE_H_
