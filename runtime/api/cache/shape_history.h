// Notices which dimensions of a cluster's arguments vary from call to call.

#ifndef WEIR_RUNTIME_API_CACHE_SHAPE_HISTORY_H_
#define WEIR_RUNTIME_API_CACHE_SHAPE_HISTORY_H_

#include <span>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::cache {

class ShapeHistory {
 public:
  // An argument whose rank changes starts afresh.
  void Note(std::span<const Tensor> arguments);

  // For each argument of the last call, and each of its dimensions: has that had another size?
  const std::vector<std::vector<bool>>& varied() const { return varied_; }

 private:
  std::vector<Dims> shapes_;
  std::vector<std::vector<bool>> varied_;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_SHAPE_HISTORY_H_
