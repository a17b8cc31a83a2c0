// Turns TensorArrays and stacks, which are resources, into TensorLists, which are values. Each use
// sees the state that program order gives it.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_CONVERSION_H_
#define WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_CONVERSION_H_

#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace weir {

// The first use of the container that `creator`, a TensorArrayV3 or a StackV2, makes that keeps it
// from becoming a list. Null if there is none.
mlir::Operation* FindUnconvertibleUse(mlir::Operation* creator);

// The type of the items as `creator` declares it, and the first static one that it is given, if
// any.
mlir::TensorType DeclaredItemType(mlir::Operation* creator);
mlir::TensorType FindStaticItemType(mlir::Operation* creator);

struct Container {
  mlir::Operation* creator;
  mlir::TensorType item_type;
};

// The containers are within `function`, and have no unconvertible use. Returns the ops that now
// make their lists.
llvm::DenseSet<mlir::Operation*> ConvertToLists(mlir::Operation* function,
                                                llvm::ArrayRef<Container> containers);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_CONVERSION_H_
