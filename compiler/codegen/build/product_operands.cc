#include "compiler/codegen/build/product_operands.h"

namespace weir::codegen {

Kernel SumOfProducts(Kernel::Kind kind, const Operands& operands, const View& result) {
  const DType dtype = operands.sum_type;
  const bool logical = dtype == DType::kBool;
  Kernel kernel{.kind = kind, .axes = ParallelAxes(operands.lhs.shape)};
  for (int axis = operands.rank(); axis < kernel.rank(); ++axis) {
    kernel.axes[axis].role = Role::kReduce;
  }

  Body& product = kernel.prologue;
  const ValueId lhs = product.Load(operands.lhs.access);
  const ValueId rhs = product.Load(operands.rhs.access);
  product.results = {product.Scalar(logical ? ScalarOp::kAnd : ScalarOp::kMultiply,
                                    {product.Convert(lhs, dtype), product.Convert(rhs, dtype)})};
  kernel.initial.results = {kernel.initial.Constant(dtype, 0)};
  kernel.combiner = BinaryBody(logical ? ScalarOp::kOr : ScalarOp::kAdd, dtype);

  Access target = result.access;
  target.strides.resize(kernel.rank());
  kernel.epilogue.Store(target, kernel.epilogue.Parameter(dtype, 0));
  return kernel;
}

}  // namespace weir::codegen
