// tfl-lower-static-tensor-list: replaces each TensorList with a tensor whose rows are its items.
//
//   %list = "tf.TensorListReserve"(%shape, %n)            %rows = "tf.Fill"(%sizes, %zero)
//   %x = "tf.TensorListGetItem"(%list, %i, %shape)   =>   %x = "tf.GatherV2"(%rows, %i, %axis)
//
// Unlike tf-tensor-list-ops-decomposition, it needs only the rank of the items: lists may grow, and
// their sizes may be open. The items of one list must have one shape. Control flow is functional.
// A list that cannot be lowered stays, and the op at fault gets a `tfl.obstacle`.

#ifndef WEIR_COMPILER_LITE_LOWER_TENSOR_LISTS_H_
#define WEIR_COMPILER_LITE_LOWER_TENSOR_LISTS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateLowerTensorListsPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LOWER_TENSOR_LISTS_H_
