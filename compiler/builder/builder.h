// Makes arrays from nothing, and asks what an array holds.

#ifndef WEIR_COMPILER_BUILDER_BUILDER_H_
#define WEIR_COMPILER_BUILDER_BUILDER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/builder/array.h"
#include "compiler/builder/shape.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::hlo {

// The place where new stablehlo ops go. Get it from `Lowering::builder()` or `Array::builder()`;
// only code that sets up a function needs its one subclass, Emitter.
class Builder {
 public:
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Array Constant(const Tensor& value);

  // `values` in row-major order, converted to `dtype`.
  Array FloatConstant(DType dtype, const Ints& shape, const std::vector<double>& values);
  Array IntConstant(DType dtype, const Ints& shape, const Ints& values);

  // A number or Dim as an array of rank 0. An Array is converted to `dtype`.
  Array Scalar(DType dtype, const Operand& value);

  // A broadcast scalar: it takes no memory.
  Array Full(DType dtype, const Shape& shape, const Operand& value);
  Array Zeros(DType dtype, const Shape& shape) { return Full(dtype, shape, 0); }

  // The least and the greatest scalar of a real dtype; infinities for floats.
  Array Lowest(DType dtype);
  Array Highest(DType dtype);

  // Each element is its own index along `axis`.
  Array Iota(DType dtype, const Shape& shape, int64_t axis);

  // The vector of these numbers. Symbolic ones stay symbolic.
  Array Dims(DType dtype, const Shape& values);

 protected:
  Builder() = default;
  ~Builder() = default;
};

Array ScalarLike(Array x, const Operand& value);
Array FullLike(Array x, const Operand& value);
Array ZerosLike(Array x);

// Makes the run fail, naming the current node, unless every element of the bool array `ok` is
// true. Later ops may still run on the bad data, which is safe as stablehlo never traps.
void Check(Array ok, std::string_view message);

// The contents of `x` while compiling. If they depend on the contents of a program's arguments
// or on symbols, the program is specialised on those. It is Unsupported if they depend on a
// loop's state.
Tensor Evaluate(Array x);

// As Evaluate, for the elements of an integer or bool array in row-major order, except that
// arithmetic on dimensions stays symbolic.
Shape EvaluateDims(Array x);

// Whether the contents of `x` follow from constants and dimensions alone, so that evaluating it
// may record guards but specialises on no argument.
bool FollowsFromShapes(Array x);

// As Evaluate and EvaluateDims, but they give up rather than specialise on an argument's contents
// or throw; and TryEvaluate gives up on symbols too. For ops that have a general lowering and a
// better one for known values.
std::optional<Tensor> TryEvaluate(Array x);
std::optional<Shape> TryEvaluateDims(Array x);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_BUILDER_H_
