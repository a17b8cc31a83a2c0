// The one definition of a TensorFlow op: its signature, its shapes, and how it runs.

#ifndef WEIR_COMPILER_OPS_OP_DEF_H_
#define WEIR_COMPILER_OPS_OP_DEF_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ops/signature.h"
#include "runtime/core/attributes.h"
#include "runtime/kernels/kernel.h"

namespace weir::ops {

class Lowering;        // compiler/ops/lowering.h
class Results;         // compiler/ops/lowering.h
class ShapeInference;  // compiler/ops/shape_inference.h

using LowerFn = std::function<Results(Lowering&)>;
using ShapeFn = std::function<void(ShapeInference&)>;
using LowerPredicate = bool (*)(const Attributes&);

// How a lowering uses one of its inputs.
enum class InputUse : uint8_t {
  kData,       // Its contents are read at run time.
  kShapeLike,  // Its contents must be known while compiling, like Reshape's `shape`.
  kShapeOnly,  // Its contents are never read, like the input of Size.
  kIgnored,    // Not used at all, and so of any dtype, like the `data` of Assert.
};

// Written as one chain:
//
//   table.Add("LeakyRelu")
//       .In("features: T")
//       .Out("activations: T")
//       .Attr("alpha: float = 0.2, T: floating = float")
//       .Shape(SameAsInput)
//       .Lower([](Lowering& op) {
//         const Array x = op.Input(0);
//         return Select(x > 0, x, x * op.Attr<float>("alpha"));
//       });
//
// The const members may be called from many threads at once.
class OpDef {
 public:
  OpDef(std::string_view name, std::string_view family) : name_(name), family_(family) {}

  // Each takes one declaration or several separated by commas, and adds to those of earlier
  // calls. signature.h has the syntax.
  OpDef& In(std::string_view declarations);
  OpDef& Out(std::string_view declarations);
  OpDef& Attr(std::string_view declarations);

  // The op reads or changes state, is random, or must run though no result is used. It is never
  // folded, merged with its twin, dropped, or reordered with other stateful ops.
  OpDef& Stateful();

  // These name inputs, separated by commas. See InputUse.
  OpDef& ShapeLike(std::string_view inputs);
  OpDef& ShapeOnly(std::string_view inputs);
  OpDef& Ignores(std::string_view inputs);

  // Optional. Without one, shapes are derived from the lowering once all ranks and shape-like
  // inputs are known; with neither they stay unknown.
  OpDef& Shape(ShapeFn infer);

  // The lowering serves nodes that have no string, resource or variant input or output,
  // and whose attributes pass `LowerIf`. The host kernel, if there is one, serves the others.
  OpDef& Lower(LowerFn lower);
  OpDef& LowerIf(LowerPredicate predicate);
  OpDef& Kernel(KernelSymbol kernel);

  // The kernel only moves elements, and takes every dtype. So it may stand in for the lowering.
  OpDef& MovesData();

  // The lowering also takes and makes variants that are TensorLists.
  OpDef& LowersLists();

  const std::string& name() const { return name_; }
  const std::string& family() const { return family_; }
  bool is_stateful() const { return stateful_; }
  bool moves_data() const { return moves_data_; }
  bool lowers_lists() const { return lowers_lists_; }
  const ShapeFn& shape_fn() const { return shape_fn_; }
  const LowerFn& lower_fn() const { return lower_fn_; }
  const KernelSymbol& kernel() const { return kernel_; }

  // Parsed on first use.
  const Signature& signature() const;

  // The next two take a node's complete attributes, as Signature::Derive leaves them, and throw
  // Failure if they do not fit the signature.

  // The use of each of the node's input tensors.
  std::vector<InputUse> InputUses(const Attributes& attributes) const;

  // Whether the lowering serves the node. For If, While, Case and calls this speaks of the node
  // alone; the ops in their functions must be lowerable too.
  bool CanLower(const Attributes& attributes) const;

 private:
  std::string name_;
  std::string family_;
  std::string inputs_;
  std::string outputs_;
  std::string attrs_;
  std::string shape_like_;
  std::string shape_only_;
  std::string ignored_;
  bool stateful_ = false;
  bool moves_data_ = false;
  bool lowers_lists_ = false;
  ShapeFn shape_fn_;
  LowerFn lower_fn_;
  LowerPredicate lower_if_ = nullptr;
  KernelSymbol kernel_;

  void Parse() const;
  mutable std::once_flag parsed_;
  mutable Signature signature_;
  mutable std::vector<InputUse> uses_;  // One for each ArgDef.
};

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_OP_DEF_H_
