// The operands of a sum of products, and the plain kernel that computes it.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_PRODUCT_OPERANDS_H_
#define WEIR_COMPILER_CODEGEN_BUILD_PRODUCT_OPERANDS_H_

#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

// Both operands, over all the axes of a contraction: the result's, then the summed ones.
struct Operands {
  int rank() const { return lhs.rank() - summed; }
  Extents result_shape() const { return {lhs.shape.begin(), lhs.shape.begin() + rank()}; }
  // How many products each sum has.
  Extent depth() const { return Product(std::span(rhs.shape).last(summed)); }

  View lhs;
  View rhs;
  int summed;
  DType sum_type;
};

Kernel SumOfProducts(Kernel::Kind kind, const Operands& operands, const View& result);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_PRODUCT_OPERANDS_H_
