#include "compiler/algorithms/rows.h"

#include <string>

#include "compiler/builder/hlo.h"

namespace weir::hlo {

Array IsInRange(Array indices, const Dim& size) {
  const Array wide = Convert(indices, DType::kInt64);
  return (wide >= 0) & (wide < size);
}

void CheckInRange(Array indices, const Dim& size, std::string_view noun) {
  // The message outlives the example call, so it cannot quote a symbolic size.
  const std::string range = size.is_constant() ? "the range [0, " + size.ToString() + ")" : "range";
  Check(IsInRange(indices, size), std::string(noun) + " is out of " + range);
}

Array MergeLeadingAxes(Array x, int64_t count) {
  return Reshape(x, x.shape().From(count).Inserted(0, x.shape().First(count).elements()));
}

Array LinearIndices(Array points, const Shape& extents) {
  Builder& builder = points.builder();
  Array position = builder.Zeros(DType::kInt64, points.shape().First(-1));
  Array is_inside = builder.Scalar(DType::kBool, 1);
  for (int64_t axis = 0; axis < extents.rank(); ++axis) {
    const Array coordinate = Convert(IndexInDim(points, -1, axis), DType::kInt64);
    position = position * extents[axis] + coordinate;
    is_inside = is_inside & IsInRange(coordinate, extents[axis]);
  }
  return Select(is_inside, position, -1);
}

Array ScatterRows(Array x, Array indices, Array updates, const Combiner& combine) {
  const Shape expected = Join(indices.shape(), x.shape().From(1));
  Require(updates.shape() == expected, "the updates must have shape ", expected, ", but are ",
          updates);
  if (x.elements() == 0) return x;

  const ScatterAxes axes = {.update_window_dims = AxisRange(indices.rank(), updates.rank()),
                            .inserted_window_dims = {0},
                            .scatter_dims_to_operand_dims = {0},
                            .index_vector_dim = indices.rank()};
  return Scatter(x, indices, updates, axes, combine);
}

}  // namespace weir::hlo
