// Contractions, convolutions, Fourier transforms and matrix factorisations.

#ifndef WEIR_COMPILER_BUILDER_LINEAR_ALGEBRA_H_
#define WEIR_COMPILER_BUILDER_LINEAR_ALGEBRA_H_

#include <cstdint>
#include <optional>

#include "compiler/builder/array.h"
#include "compiler/builder/shape.h"
#include "runtime/core/dtype.h"

namespace weir::hlo {

struct DotAxes {
  Ints lhs_batch;
  Ints rhs_batch;
  Ints lhs_contracting;
  Ints rhs_contracting;
};

// The result has the batch axes, then the other axes of `lhs`, then those of `rhs`. Its dtype is
// the operands' unless `result_dtype` says otherwise.
Array DotGeneral(Array lhs, Array rhs, const DotAxes& axes,
                 std::optional<DType> result_dtype = std::nullopt);

// [..., m, k] x [..., k, n], with equal leading axes.
Array MatMul(Array lhs, Array rhs);

// Which axis of each array plays which part.
struct ConvolutionAxes {
  int64_t input_batch = 0;
  int64_t input_feature = 0;
  Ints input_spatial;
  int64_t kernel_input_feature = 0;
  int64_t kernel_output_feature = 0;
  Ints kernel_spatial;
  int64_t output_batch = 0;
  int64_t output_feature = 0;
  Ints output_spatial;

  // TensorFlow's layouts, NHWC and NCHW, both with an HWIO kernel, for any number of spatial axes.
  static ConvolutionAxes ChannelsLast(int64_t spatial_rank);
  static ConvolutionAxes ChannelsFirst(int64_t spatial_rank);
};

// Each list has one entry for every spatial axis. An empty one means ones, or no padding.
struct ConvolutionOptions {
  ConvolutionAxes axes;
  Ints strides;
  Shape padding_low;
  Shape padding_high;
  Ints lhs_dilations;
  Ints rhs_dilations;
  int64_t feature_groups = 1;
  int64_t batch_groups = 1;
  std::optional<DType> result_dtype;
};
Array Convolution(Array input, Array kernel, const ConvolutionOptions& options);

// Transforms the last `lengths.size()` axes. The lengths are those of the real or complex signal,
// and `x` must already be cut or padded to them; for kInverseReal its last axis has length/2 + 1.
enum class FftKind : uint8_t { kForward, kInverse, kReal, kInverseReal };
Array Fft(Array x, FftKind kind, const Ints& lengths);

// Factors each matrix of [..., n, n], reading one triangle. The other triangle of the result is
// unspecified.
Array Cholesky(Array x, bool lower = true);

// Solves op(a) x = b, or x op(a) = b if not `left_side`. The leading axes must be equal.
struct TriangularSolveOptions {
  enum class Transposition : uint8_t { kNone, kTranspose, kAdjoint };

  bool left_side = true;
  bool lower = true;
  bool unit_diagonal = false;
  Transposition transposition = Transposition::kNone;
};
Array TriangularSolve(Array a, Array b, const TriangularSolveOptions& options);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_LINEAR_ALGEBRA_H_
