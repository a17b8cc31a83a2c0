// What the translations of single ops share.

#ifndef WEIR_COMPILER_LITE_FROM_STABLEHLO_TRANSLATOR_H_
#define WEIR_COMPILER_LITE_FROM_STABLEHLO_TRANSLATOR_H_

#include <map>

#include "compiler/dialect/stablehlo/ops.h"  // IWYU pragma: export
#include "compiler/lite/builder/builder.h"   // IWYU pragma: export
#include "runtime/core/extent.h"

namespace weir::lite {

using stablehlo::OpKind;

// Knows what each value of the StableHLO function has become. A broadcast is put off for as long as
// its users can do it themselves.
class Translator {
 public:
  explicit Translator(Builder& builder) : builder_(builder) {}

  Builder& builder() const { return builder_; }

  void BindArgument(Value source, Value argument);
  // Translates the ops of `block`, whose arguments are bound, and gives its results compactly.
  Values Run(mlir::Block& block);
  // The same for the elementwise body of an op, on whole tensors.
  Values Apply(mlir::Region& body, mlir::ValueRange arguments);

  // A tensor that broadcasts to `source`, and one that is `source`.
  Value Compact(Value source);
  Value Full(Value source);
  Value Expand(Value compact, Value source);

  Sizes SizesOf(Value source);
  // The contents of a vector of dimensions.
  Sizes DimsIn(Value source);

 private:
  void Translate(Operation* op);
  bool Fold(Operation* op);
  Size Evaluate(const Extent& extent);

  Builder& builder_;
  llvm::DenseMap<Value, Value> values_;
  llvm::DenseMap<Value, Tensor> constants_;
  std::map<int, Size> symbols_;
};

[[noreturn]] void RefuseOp(Operation* op);

// `operands` are compact, and so is the result.
Value TranslateElementwise(Builder& builder, Operation* op, mlir::ValueRange operands);

// These give null for an op that is not theirs.
Value TranslateMovement(Translator& translator, Operation* op);
Value TranslateContraction(Translator& translator, Operation* op);
Value TranslateIndexing(Translator& translator, Operation* op);

// StableHLO's padding, which may be negative and may go between elements.
Value PadAnyhow(Builder& builder, Value x, Value filler, Sizes low, Sizes high,
                const Ints& interior);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FROM_STABLEHLO_TRANSLATOR_H_
