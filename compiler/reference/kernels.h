// The kernels of the reference engine: one function for each op, or family of ops.

#ifndef WEIR_COMPILER_REFERENCE_KERNELS_H_
#define WEIR_COMPILER_REFERENCE_KERNELS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/dialect/stablehlo/expectation.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/reference/element_function.h"
#include "compiler/reference/strided.h"
#include "runtime/core/run_context.h"
#include "runtime/core/tensor.h"

namespace weir::reference {

using Tensors = std::vector<Tensor>;

// What a kernel may ask of the interpreter.
class Scope {
 public:
  virtual const RunContext& context() const = 0;
  // Runs a region of the op at hand.
  virtual Tensors RunRegion(mlir::Region& region, Tensors arguments) = 0;
  // A value that is defined outside the op at hand.
  virtual Tensor Lookup(mlir::Value value) = 0;

 protected:
  ~Scope() = default;
};

// One evaluation of an op. The operands meet the op's constraints on types and shapes, but a kernel
// must check whatever it reads from their contents. It may move from them.
struct Call : stablehlo::OpView {
  Call(mlir::Operation* op, Tensors operands, Scope& scope)
      : OpView(op), operands(std::move(operands)), scope(scope) {}

  stablehlo::OpKind kind() { return stablehlo::KindOf(*this); }
  DType dtype(unsigned index = 0) { return DTypeOf(result(index).getType()); }
  // Throws Failure if neither the op's rule nor the result's type gives it.
  const Dims& shape(unsigned index = 0) const;

  template <typename View>
  View as() {
    return llvm::cast<View>(getOperation());
  }

  Tensors operands;
  Scope& scope;
  // Negative where a size is not known before the kernel has run.
  std::vector<Dims> result_shapes;
};

using Kernel = Tensors (*)(Call&);

// Null for control flow and the other ops that are the interpreter's own business.
Kernel FindKernel(mlir::Operation* op);

// `tensor` with the padding and base dilation of `window`, whose dimensions are at `axes`.
Tensor PadForWindow(const Tensor& tensor, const Tensor& value, const stablehlo::Window& window,
                    Axes axes);

// An index, where an unsigned one too large for int64_t is the largest that fits.
int64_t IndexAt(const Tensor& indices, int64_t position);

namespace kernels {

// elementwise.cc
Tensors Elementwise(Call& call);
Tensors Select(Call& call);
Tensors BitcastConvert(Call& call);
Tensors Map(Call& call);

// movement.cc
Tensors Constant(Call& call);
Tensors ConstantLike(Call& call);
Tensors Iota(Call& call);
Tensors Broadcast(Call& call);
Tensors Concatenate(Call& call);
Tensors Pad(Call& call);
Tensors Reshape(Call& call);
Tensors Reverse(Call& call);
Tensors Slice(Call& call);
Tensors Transpose(Call& call);
Tensors GetDimensionSize(Call& call);

// indexing.cc
Tensors DynamicSlice(Call& call);
Tensors DynamicUpdateSlice(Call& call);
Tensors Gather(Call& call);
Tensors Scatter(Call& call);

// contraction.cc
Tensors DotGeneral(Call& call);
Tensors Convolution(Call& call);

// reduction.cc
Tensors Reduce(Call& call);
Tensors ReduceWindow(Call& call);
Tensors SelectAndScatter(Call& call);

// sorting.cc
Tensors Sort(Call& call);
Tensors TopK(Call& call);

// batch_norm.cc
Tensors BatchNormGrad(Call& call);
Tensors BatchNormInference(Call& call);
Tensors BatchNormTraining(Call& call);

// linear_algebra.cc
Tensors Cholesky(Call& call);
Tensors TriangularSolve(Call& call);

// fft.cc
Tensors Fft(Call& call);

// random.cc
Tensors RngBitGenerator(Call& call);
// Advances `counter`, so that each evaluation draws other numbers.
Tensors Rng(Call& call, uint64_t& counter);

// expectation.cc: why the expectation of a check op or custom call is not met, or nothing.
std::optional<std::string> FindMismatch(const stablehlo::Expectation& expectation,
                                        const Tensor& actual, const Tensor& expected);

}  // namespace kernels
}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_KERNELS_H_
