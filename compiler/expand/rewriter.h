// Replaces ops by what a recipe makes with the builder.

#ifndef WEIR_COMPILER_EXPAND_REWRITER_H_
#define WEIR_COMPILER_EXPAND_REWRITER_H_

#include <utility>
#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/builder/hlo.h"
#include "compiler/builder/symbols.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::expand {

using Values = llvm::SmallVector<mlir::Value>;

// Calls `body`, and puts the place of `op` before the message of a Failure.
void AtSiteOf(mlir::Operation* op, llvm::function_ref<void()> body);

// Makes the type of `function` say what its block takes and returns.
void UpdateSignature(mlir::func::FuncOp function);

// The one function that a custom call names in its called_computations. Throws Failure if none.
mlir::func::FuncOp CalledComputation(mlir::Operation* call);

// The op to replace, as a recipe sees it.
struct Original : stablehlo::OpView {
  Original(mlir::Operation* op, hlo::Emitter& emitter, hlo::Arrays operands,
           std::vector<hlo::ArrayType> results)
      : OpView(op), emitter(emitter), operands(std::move(operands)), results(std::move(results)) {}

  stablehlo::OpKind kind() { return stablehlo::KindOf(*this); }
  hlo::Array input(size_t index = 0) const { return operands[index]; }
  DType dtype(size_t index = 0) const { return results[index].dtype; }
  const hlo::Shape& shape(size_t index = 0) const { return results[index].shape; }

  hlo::Emitter& emitter;
  hlo::Arrays operands;
  std::vector<hlo::ArrayType> results;
};

// Serves one function. Should a recipe assume something of the function's symbols that cannot be
// proved, the function checks that assumption when it runs.
class Rewriter {
 public:
  using Recipe = llvm::function_ref<hlo::Arrays(hlo::Emitter&, const hlo::Arrays& inputs)>;

  explicit Rewriter(mlir::func::FuncOp function);

  // Puts the recipe's ops before `place`, with its location, and gives their results.
  Values Build(mlir::Operation* place, mlir::ValueRange inputs, Recipe recipe);

  // Erases `op` in favour of what the recipe makes of its operands.
  void Replace(mlir::Operation* op, llvm::function_ref<hlo::Arrays(Original&)> recipe);

  // Throws Failure unless the value's dtype is known and its shape static or symbolic.
  hlo::ArrayType TypeOf(mlir::Value value);

 private:
  hlo::ExampleSymbols symbols_;
};

// What `region`, a body of elementwise ops on scalars, gives for each element of `arguments`.
// These all have one shape.
hlo::Arrays ApplyElementwise(mlir::Region& region, const hlo::Arrays& arguments);

// An op like `op`, with its attributes and copies of its regions, on other operands.
hlo::Arrays EmitLike(hlo::Emitter& emitter, mlir::Operation* op, const hlo::Arrays& operands,
                     const std::vector<hlo::ArrayType>& results);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_REWRITER_H_
