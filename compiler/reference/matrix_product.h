// The one matrix product behind dot_general and convolution.

#ifndef WEIR_COMPILER_REFERENCE_MATRIX_PRODUCT_H_
#define WEIR_COMPILER_REFERENCE_MATRIX_PRODUCT_H_

#include "runtime/core/dtype.h"
#include "runtime/core/run_context.h"
#include "runtime/core/tensor.h"

namespace weir::reference {

// [b, m, k] x [b, k, n] -> [b, m, n] of `dtype`. Floats are multiplied in at least single
// precision, and summed in order as kTermsPerRun says.
Tensor MatrixProduct(const Tensor& lhs, const Tensor& rhs, DType dtype, const RunContext& context);

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_MATRIX_PRODUCT_H_
