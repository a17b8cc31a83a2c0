// What each TensorList op does to a list that is a tensor of items and a count.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_OPS_H_
#define WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_OPS_H_

#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace weir {

struct DecomposedList {
  mlir::Value items;  // Of static shape, with one row for each item that the list can ever hold.
  mlir::Value size;   // An int32 scalar.
};

// What stands for an op's results: `list` for the first if it is set, and `tensors` for the others.
struct ListOpResults {
  DecomposedList list;
  llvm::SmallVector<mlir::Value, 2> tensors;
};

// The types of the ops that make a list from no other.
llvm::ArrayRef<llvm::StringRef> ListMakers();

// Writes in front of `op` what it does to `lists`, its operands that are lists. Reports an error
// if it cannot.
mlir::FailureOr<ListOpResults> DecomposeListOp(mlir::Operation* op,
                                               llvm::ArrayRef<DecomposedList> lists);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_OPS_H_
