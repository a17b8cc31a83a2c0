// Sums of products: matrix multiplication and convolution.

#ifndef WEIR_COMPILER_CODEGEN_BUILD_CONTRACTIONS_H_
#define WEIR_COMPILER_CODEGEN_BUILD_CONTRACTIONS_H_

#include <span>

#include "compiler/codegen/build/builder.h"
#include "compiler/codegen/build/reductions.h"

namespace weir::codegen {

struct DotDimensions {
  std::span<const int64_t> batch;
  std::span<const int64_t> contracted;
};

// The result's dimensions are the batch, the rest of `lhs`, and the rest of `rhs`.
View Dot(Builder& builder, const View& lhs, DotDimensions lhs_dimensions, const View& rhs,
         DotDimensions rhs_dimensions, DType dtype);

// `input` is [batch, spatial..., feature], `weights` is [spatial..., input feature,
// output feature], and the result has the layout of the first.
View Convolve(Builder& builder, const View& input, const View& weights,
              std::span<const WindowAxis> window, int64_t groups, DType dtype,
              const Extents& result_shape);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_BUILD_CONTRACTIONS_H_
