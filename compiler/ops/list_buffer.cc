#include "compiler/ops/list_buffer.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace weir::ops {
namespace {

ItemShape Merge(const ItemShape& a, const ItemShape& b) {
  if (!a || !b) {
    return a ? a : b;
  }
  Shape merged = *a;
  bool compatible = a->rank() == b->rank();
  for (int64_t axis = 0; compatible && axis < merged.rank(); ++axis) {
    const Dim& size = (*b)[axis];
    if (merged[axis] < 0) {
      merged[axis] = size;
    }
    compatible = size < 0 || size == merged[axis];
  }
  if (!compatible) {
    Unsupported("a list's items have the shapes ", *a, " and ", *b);
  }
  return merged;
}

}  // namespace

ListBuffer ListBuffer::WithRows(Array new_rows) const {
  if (new_rows.dtype() != dtype) {
    Unsupported("a list of ", dtype, " is given items of ", new_rows.dtype());
  }
  Merge(declared_shape, new_rows.shape().From(1));
  ListBuffer list = *this;
  list.rows = new_rows;
  list.length = new_rows.dim(0);
  return list;
}

ListBuffer ListBuffer::Holding(hlo::Builder& builder, const ItemShape& shape) const {
  if (!rows.is_null()) {
    Merge(rows.shape().From(1), shape);
    return *this;
  }
  const ItemShape merged = Merge(declared_shape, shape);
  if (!merged || std::ranges::any_of(*merged, [](const Dim& size) { return size < 0; })) {
    Unsupported("the shape of a list's items is not known");
  }
  return WithRows(builder.Zeros(dtype, merged->Inserted(0, length)));
}

bool ListBuffer::IsInterchangeableWith(const ListBuffer& other) const {
  return dtype == other.dtype && length == other.length && declared_shape == other.declared_shape &&
         max_length == other.max_length && rows.is_null() == other.rows.is_null();
}

Lowered AsLowered(ListBuffer list) {
  return {.array = {}, .list = std::make_shared<const ListBuffer>(std::move(list))};
}

}  // namespace weir::ops
