// tf-tensor-list-ops-decomposition: replaces each TensorList with a tensor of all its items and a
// count of those in use.
//
//   %list = "tf.TensorListReserve"(%shape, %n)            %items = "tf.BroadcastTo"(%zero, ...)
//   %x = "tf.TensorListGetItem"(%list, %i, %shape)   =>   %x = "tf.GatherV2"(%items, %i, %axis)
//
// The shape of the items and the most there can be must be constants. Calls that pass lists are
// inlined.

#ifndef WEIR_COMPILER_TRANSFORMS_DECOMPOSE_TENSOR_LISTS_H_
#define WEIR_COMPILER_TRANSFORMS_DECOMPOSE_TENSOR_LISTS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDecomposeTensorListsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DECOMPOSE_TENSOR_LISTS_H_
