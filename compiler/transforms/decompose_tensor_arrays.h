// tf-tensor-array-ops-decomposition: replaces each TensorArray with a tensor of all its items.
//
// Its size must be a constant, and its attribute or something written to it must tell the items'
// shape. Calls that pass handles are inlined. Gradient arrays are refused.

#ifndef WEIR_COMPILER_TRANSFORMS_DECOMPOSE_TENSOR_ARRAYS_H_
#define WEIR_COMPILER_TRANSFORMS_DECOMPOSE_TENSOR_ARRAYS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDecomposeTensorArraysPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DECOMPOSE_TENSOR_ARRAYS_H_
