#include "runtime/kernels/array/reshaping.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

void Identity(KernelContext& context) {
  for (size_t i = 0; i < context.num_outputs(); ++i) context.SetOutput(i, context.TakeInput(i));
}

Tensor Sizes(DType dtype, Dims shape, const Dims& sizes) {
  for (const int64_t size : sizes) {
    Require(dtype == DType::kInt64 || size <= std::numeric_limits<int32_t>::max(), "the size ",
            size, " does not fit in ", dtype);
  }
  return Tensor::FromIntegers(dtype, std::move(shape), sizes);
}

int64_t ProductWithoutZeros(Dims shape) {
  std::erase(shape, 0);
  return ElementCount(shape);
}

void Rank(KernelContext& context) {
  context.SetOutput(0, Tensor::Scalar<int32_t>(context.input(0).rank()));
}

void Reshape(KernelContext& context) {
  const Tensor& x = context.input(0);
  const Tensor& shape = context.input(1);
  Require(shape.rank() <= 1, "'shape' must be a vector, but is ", shape);
  context.SetOutput(0, x.Reshaped(ResolveShape(shape.ToIntegers(), x.shape())));
}

void ExpandDims(KernelContext& context) {
  const Tensor& x = context.input(0);
  Dims shape = x.shape();
  const int axis = NormalizeAxis(ScalarInteger(context.input(1), "dim"), x.rank() + 1);
  shape.insert(shape.begin() + axis, 1);
  context.SetOutput(0, x.Reshaped(std::move(shape)));
}

Tensor Squeezed(const Tensor& x, const std::vector<int64_t>& axes) {
  constexpr int64_t kDropped = -1;
  Dims shape = x.shape();
  for (const int64_t listed : axes) {
    const int axis = NormalizeAxis(listed, x.rank());
    Require(x.dim(axis) == 1, "cannot squeeze dimension ", axis, " of ", x);
    shape[axis] = kDropped;
  }
  std::erase(shape, axes.empty() ? 1 : kDropped);
  return x.Reshaped(std::move(shape));
}

}  // namespace

Dims ResolveShape(const Dims& wanted, const Dims& old_shape) {
  Dims shape = wanted;
  const auto open = std::find(shape.begin(), shape.end(), -1);
  if (open != shape.end()) {
    *open = 1;
    // Where both shapes are empty, the dimensions that are not zero decide.
    const int64_t others = ElementCount(shape);
    *open = others != 0 ? ElementCount(old_shape) / others
                        : ProductWithoutZeros(old_shape) / ProductWithoutZeros(shape);
  }
  Require(ElementCount(shape) == ElementCount(old_shape), "cannot reshape ", old_shape, " to ",
          wanted);
  return shape;
}

Kernel MakeIdentity(const KernelNode& /*node*/) { return Identity; }

Kernel MakeEnsureShape(const KernelNode& node) {
  return [shape = node.attributes.Get<PartialShape>("shape")](KernelContext& context) {
    Require(shape.Admits(context.input(0).shape()), context.input(0), " does not have shape ",
            shape);
    Identity(context);
  };
}

Kernel MakeShape(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_type")](KernelContext& context) {
    for (size_t i = 0; i < context.num_inputs(); ++i) {
      context.SetOutput(i, Sizes(dtype, {context.input(i).rank()}, context.input(i).shape()));
    }
  };
}

Kernel MakeSize(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_type")](KernelContext& context) {
    context.SetOutput(0, Sizes(dtype, {}, {context.input(0).size()}));
  };
}

Kernel MakeRank(const KernelNode& /*node*/) { return Rank; }
Kernel MakeReshape(const KernelNode& /*node*/) { return Reshape; }
Kernel MakeExpandDims(const KernelNode& /*node*/) { return ExpandDims; }

Kernel MakeSqueeze(const KernelNode& node) {
  return [axes = node.attributes.Get<Dims>("squeeze_dims")](KernelContext& context) {
    context.SetOutput(0, Squeezed(context.input(0), axes));
  };
}

}  // namespace weir::kernels
