// Finds the values that are states of the same TensorList, and what its items look like.

#ifndef WEIR_COMPILER_LITE_LIST_FAMILIES_H_
#define WEIR_COMPILER_LITE_LIST_FAMILIES_H_

#include <vector>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"

namespace weir::lite {

struct ListFamily {
  std::vector<mlir::Value> values;
  // Those that make or use the values, but for control flow, calls and returns.
  std::vector<mlir::Operation*> ops;
  // What the lists declare, narrowed to what all the items that they are given have in common. Null
  // if the items are known to differ in shape, or if their rank is not known.
  mlir::RankedTensorType item;
};

// It follows calls and functional control flow. The lists' declared shapes are narrowed as a side
// effect, since the items of one list may be computed from those of another.
std::vector<ListFamily> FindListFamilies(mlir::ModuleOp module);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LIST_FAMILIES_H_
