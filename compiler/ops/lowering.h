// What an op's lowering sees of its node. With op_table.h, this is all that a family includes.

#ifndef WEIR_COMPILER_OPS_LOWERING_H_
#define WEIR_COMPILER_OPS_LOWERING_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/builder/hlo.h"  // IWYU pragma: export
#include "compiler/ops/op_def.h"
#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::ops {

using hlo::Array;
using hlo::Arrays;
using hlo::Dim;
using hlo::Ints;
using hlo::Shape;

struct ListBuffer;  // compiler/ops/list_buffer.h

// What a tensor of the graph has become: an array or, if it is a TensorList, a buffer. A constant
// string, which only an ignored input may take, has neither.
struct Lowered {
  Array array;
  std::shared_ptr<const ListBuffer> list;
};

// What a lowering returns: an Array, or Arrays with one for each output tensor. Write
// `return Arrays{values, indices};` for several, and `return Arrays{};` for none.
class Results {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Results(Array array);
  Results(const Arrays& arrays);
  Results(std::vector<Lowered> values) : values_(std::move(values)) {}
  // NOLINTEND(google-explicit-constructor)

  const std::vector<Lowered>& values() const { return values_; }

 private:
  std::vector<Lowered> values_;
};

// The functions that nodes name.
class FunctionLowerer {
 public:
  // For each argument of the function, whether the result at the same position is that argument.
  virtual std::vector<bool> PassedThrough(const std::string& function) = 0;

  // Lowers the function's nodes in place, on these arguments.
  virtual std::vector<Lowered> Call(const std::string& function,
                                    const std::vector<Lowered>& arguments) = 0;

 protected:
  ~FunctionLowerer() = default;
};

// A lowering reports a bad node with Require or Fail, giving the reason alone: the caller adds the
// node's name and op. The inputs' dtypes and the attributes already fit the signature. A quantised
// input or output is an array of the integers that store it.
//
// Inputs are numbered as the signature declares them, so a list counts once: ConcatV2's `axis`
// is input 1.
class Lowering {
 public:
  Lowering(hlo::Builder& builder, const OpDef& def, const Attributes& attributes,
           const std::vector<Lowered>& inputs, FunctionLowerer* functions);

  hlo::Builder& builder() const { return builder_; }

  // The op's name, for a lowering that serves several.
  const std::string& name() const { return def_.name(); }

  Array Input(int index) const;
  Arrays InputList(int index) const;

  // The same, for messages such as "input 'filter' must have rank 4, but is float32[3,3]".
  Array InputOfRank(int index, int64_t rank) const;
  Array InputOfMinRank(int index, int64_t rank) const;

  // The contents of an input that is declared ShapeLike, in row-major order whatever its rank.
  // Prefer Dims for sizes and offsets, as they may stay symbolic, and Ints for axes and strides.
  Shape InputDims(int index) const { return hlo::EvaluateDims(Input(index)); }
  Ints InputInts(int index) const { return InputDims(index).values(); }
  Tensor InputTensor(int index) const { return hlo::Evaluate(Input(index)); }

  // The same for an input that must have one element.
  Dim InputDim(int index) const;
  int64_t InputInt(int index) const { return InputDim(index).value(); }
  double InputFloat(int index) const;

  // T is bool, int64_t, float, std::string, DType, PartialShape, Tensor, or a std::vector of one.
  template <typename T>
  const T& Attr(std::string_view name) const {
    return attributes_.Get<T>(name);
  }
  const Attributes& attributes() const { return attributes_; }

  // The dtype of an output tensor, and how many there are. Lists are spelled out here.
  DType OutputDType(int index = 0) const;
  int64_t num_outputs() const;

  // For control flow and TensorLists: inputs that may be lists, and the node's functions.
  const std::vector<Lowered>& inputs() const { return inputs_; }
  std::vector<Lowered> InputValues(int index) const;
  FunctionLowerer& functions() const;

 private:
  const std::string& InputName(int index) const;
  Array InputOfOneElement(int index) const;

  hlo::Builder& builder_;
  const OpDef& def_;
  const Attributes& attributes_;
  const std::vector<Lowered>& inputs_;
  FunctionLowerer* functions_;
  std::vector<ArgRange> ranges_;
};

// Runs the lowering of `def`, and checks the number and dtypes of its results.
std::vector<Lowered> LowerNode(hlo::Builder& builder, const OpDef& def,
                               const Attributes& attributes, const std::vector<Lowered>& inputs,
                               FunctionLowerer* functions = nullptr);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_LOWERING_H_
