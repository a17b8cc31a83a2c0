// Reductions, over dimensions and over sliding windows.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_REDUCTIONS_H_
#define WEIR_COMPILER_CODEGEN_BUILD_REDUCTIONS_H_

#include <span>
#include <vector>

#include "compiler/codegen/build/builder.h"

namespace weir::codegen {

struct WindowAxis {
  Extent size = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  Builder::Padding padding;
};

// `combiner` takes the running values and then the elements, and gives new running values.
std::vector<View> Reduce(Builder& builder, std::span<const View> inputs,
                         std::span<const View> initial, const Body& combiner,
                         std::span<const int64_t> dimensions);

std::vector<View> ReduceWindow(Builder& builder, std::span<const View> inputs,
                               std::span<const View> initial, const Body& combiner,
                               std::span<const WindowAxis> window, const Extents& result_shape);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_REDUCTIONS_H_
