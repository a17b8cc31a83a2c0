#include "runtime/api/cache/shape_history.h"

#include <cstddef>
#include <span>

namespace weir::cache {

void ShapeHistory::Note(std::span<const Tensor> arguments) {
  shapes_.resize(arguments.size());
  varied_.resize(arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Dims& shape = arguments[index].shape();
    if (shape.size() != shapes_[index].size()) {
      shapes_[index] = shape;
      varied_[index].assign(shape.size(), false);
    }
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != shapes_[index][axis]) varied_[index][axis] = true;
    }
  }
}

}  // namespace weir::cache
