// tf-tensor-arrays-to-lists: turns the TensorArrays that loops use into TensorLists, which are
// values, so that those loops have no side effects left and can be compiled whole.
//
//   %h, %flow = TensorArrayV3(%n)            =>    %empty = TensorListReserve(%shape, %n)
//   TensorArrayWriteV3(%h, %i, %x, %flow)          %list = TensorListSetItem(%empty, %i, %x)
//
// An array stays if it grows, is split or concatenated, has a gradient, or leaves its function. As
// in TensorFlow 2, which made the same change, writing or reading an item twice is no longer an
// error.

#ifndef WEIR_COMPILER_TRANSFORMS_TENSOR_ARRAYS_TO_LISTS_H_
#define WEIR_COMPILER_TRANSFORMS_TENSOR_ARRAYS_TO_LISTS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateTensorArraysToListsPass();

// The same for the arrays outside loops too, for a target that has no host to run them.
std::unique_ptr<mlir::Pass> CreateEveryTensorArrayToListPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_TENSOR_ARRAYS_TO_LISTS_H_
