// A TensorList as a compiled program holds it: one array, whose rows are the items.

#ifndef WEIR_COMPILER_OPS_LIST_BUFFER_H_
#define WEIR_COMPILER_OPS_LIST_BUFFER_H_

#include <optional>

#include "compiler/ops/lowering.h"

namespace weir::ops {

// A shape as the list ops take it: -1 is an unknown size, and nothing is an unknown rank.
using ItemShape = std::optional<Shape>;

// The length is known while compiling, perhaps as a symbol, and all items have one shape. Any
// other list is Unsupported, and so is left to the host, which also reports its faults.
struct ListBuffer {
  DType dtype{};
  Dim length;
  ItemShape declared_shape;
  std::optional<Dim> max_length;

  // Null until the shape of an item is known. Items that were never set are zeros.
  Array rows;

  // This list with `rows`, which must agree with what it declares.
  ListBuffer WithRows(Array new_rows) const;

  // This list, with rows for items that fit `shape`.
  ListBuffer Holding(hlo::Builder& builder, const ItemShape& shape) const;

  // Whether one variable of a loop could be either list.
  bool IsInterchangeableWith(const ListBuffer& other) const;
};

Lowered AsLowered(ListBuffer list);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_LIST_BUFFER_H_
