#include "compiler/builder/linear_algebra.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "compiler/builder/emitter.h"
#include "compiler/builder/sliding_window.h"
#include "compiler/dialect/stablehlo/attributes.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

constexpr int64_t kMaxFftRank = 3;

void RequireOneDType(Array a, Array b) {
  Require(a.dtype() == b.dtype(), "operands must have one dtype, but are ", a.dtype(), " and ",
          b.dtype());
}

// `x` with `dims` at `axes`, which the caller has found equal to what is there.
Array ConformAxes(Array x, const Ints& axes, const Shape& dims) {
  Shape shape = x.shape();
  for (int64_t i = 0; i < dims.rank(); ++i) {
    shape[axes[i]] = dims[i];
  }
  return Conform(x, shape);
}

// Of two equal shapes, takes each dimension from the one where it is a number.
Shape Simplest(Shape a, const Shape& b) {
  for (int64_t axis = 0; axis < a.rank(); ++axis) {
    a[axis] = b[axis].is_constant() ? b[axis] : a[axis];
  }
  return a;
}

Array AsSquareMatrices(Array x) {
  if (x.rank() < 2 || x.dim(-1) != x.dim(-2) || !(IsFloat(x.dtype()) || IsComplex(x.dtype()))) {
    Fail("expected square matrices of floating or complex numbers, but got ", x);
  }
  return Conform(x, x.shape().With(-1, x.dim(-2)));
}

void RequireLayout(int64_t first, int64_t second, const Ints& spatial, int64_t rank) {
  Require(std::ssize(spatial) + 2 == rank, "a convolution over ", spatial.size(),
          " axes needs arrays of rank ", spatial.size() + 2, ", not ", rank);
  RequireAxes(JoinAxes({first, second}, spatial), rank);
}

void RequireGroups(Array input, Array kernel, const ConvolutionOptions& options) {
  const ConvolutionAxes& axes = options.axes;
  Require(options.feature_groups > 0 && options.batch_groups > 0 &&
              std::min(options.feature_groups, options.batch_groups) == 1,
          "a convolution's group counts must be positive, and one of them 1");
  const Dim& outputs = kernel.dim(axes.kernel_output_feature);
  if (input.dim(axes.input_feature) !=
          kernel.dim(axes.kernel_input_feature) * options.feature_groups ||
      outputs % (options.feature_groups * options.batch_groups) != 0 ||
      input.dim(axes.input_batch) % options.batch_groups != 0) {
    Fail("the channels of input ", input.shape(), " do not fit filter ", kernel.shape());
  }
}

}  // namespace

Array DotGeneral(Array lhs, Array rhs, const DotAxes& axes, std::optional<DType> result_dtype) {
  RequireOneDType(lhs, rhs);
  const Ints lhs_paired = JoinAxes(axes.lhs_batch, axes.lhs_contracting);
  const Ints rhs_paired = JoinAxes(axes.rhs_batch, axes.rhs_contracting);
  RequireAxes(lhs_paired, lhs.rank());
  RequireAxes(rhs_paired, rhs.rank());
  if (lhs.shape().Pick(axes.lhs_contracting) != rhs.shape().Pick(axes.rhs_contracting)) {
    Fail("inner dimensions differ: ", lhs.shape(), " x ", rhs.shape());
  }
  if (lhs.shape().Pick(axes.lhs_batch) != rhs.shape().Pick(axes.rhs_batch)) {
    Fail("batch dimensions differ: ", lhs.shape(), " x ", rhs.shape());
  }
  const Shape paired = Simplest(lhs.shape().Pick(lhs_paired), rhs.shape().Pick(rhs_paired));
  lhs = ConformAxes(lhs, lhs_paired, paired);
  rhs = ConformAxes(rhs, rhs_paired, paired);

  const Shape shape =
      Join(lhs.shape().Pick(JoinAxes(axes.lhs_batch, OtherAxes(lhs_paired, lhs.rank()))),
           rhs.shape().Pick(OtherAxes(rhs_paired, rhs.rank())));
  Emitter& emitter = Emitter::Of(lhs);
  const auto numbers =
      stablehlo::DotDimensionNumbersAttr::get(emitter.context(), axes.lhs_batch, axes.rhs_batch,
                                              axes.lhs_contracting, axes.rhs_contracting);
  return emitter.Emit(OpKind::kDotGeneral, {lhs, rhs}, {result_dtype.value_or(lhs.dtype()), shape},
                      emitter.Attribute("dot_dimension_numbers", numbers));
}

Array MatMul(Array lhs, Array rhs) {
  if (lhs.rank() < 2 || lhs.rank() != rhs.rank()) {
    Fail("cannot multiply ", lhs.shape(), " by ", rhs.shape(), " as matrices");
  }
  const int64_t rows = lhs.rank() - 2;
  const Ints batch = AxisRange(0, rows);
  return DotGeneral(lhs, rhs,
                    {.lhs_batch = batch,
                     .rhs_batch = batch,
                     .lhs_contracting = {rows + 1},
                     .rhs_contracting = {rows}});
}

ConvolutionAxes ConvolutionAxes::ChannelsLast(int64_t spatial_rank) {
  const Ints spatial = AxisRange(1, spatial_rank + 1);
  return {.input_batch = 0,
          .input_feature = spatial_rank + 1,
          .input_spatial = spatial,
          .kernel_input_feature = spatial_rank,
          .kernel_output_feature = spatial_rank + 1,
          .kernel_spatial = AxisRange(0, spatial_rank),
          .output_batch = 0,
          .output_feature = spatial_rank + 1,
          .output_spatial = spatial};
}

ConvolutionAxes ConvolutionAxes::ChannelsFirst(int64_t spatial_rank) {
  ConvolutionAxes axes = ChannelsLast(spatial_rank);
  axes.input_feature = axes.output_feature = 1;
  axes.input_spatial = axes.output_spatial = AxisRange(2, spatial_rank + 2);
  return axes;
}

Array Convolution(Array input, Array kernel, const ConvolutionOptions& options) {
  const ConvolutionAxes& axes = options.axes;
  RequireOneDType(input, kernel);
  Require(kernel.rank() == input.rank(), "the filter must have rank ", input.rank(), ", not ",
          kernel.rank());
  RequireLayout(axes.input_batch, axes.input_feature, axes.input_spatial, input.rank());
  RequireLayout(axes.kernel_input_feature, axes.kernel_output_feature, axes.kernel_spatial,
                input.rank());
  RequireLayout(axes.output_batch, axes.output_feature, axes.output_spatial, input.rank());
  RequireGroups(input, kernel, options);
  input = ConformAxes(input, {axes.input_feature},
                      {kernel.dim(axes.kernel_input_feature) * options.feature_groups});

  SlidingWindow window{.axes = axes.input_spatial,
                       .sizes = kernel.shape().Pick(axes.kernel_spatial),
                       .strides = options.strides,
                       .padding_low = options.padding_low,
                       .padding_high = options.padding_high,
                       .base_dilations = options.lhs_dilations,
                       .window_dilations = options.rhs_dilations};
  window.Complete();
  const Shape positions = window.Positions(input.shape());
  Shape shape = input.shape();
  shape[axes.output_batch] = input.dim(axes.input_batch) / options.batch_groups;
  shape[axes.output_feature] = kernel.dim(axes.kernel_output_feature);
  for (int64_t i = 0; i < positions.rank(); ++i) {
    shape[axes.output_spatial[i]] = positions[i];
  }
  input = window.ApplySymbolicPadding(input, 0);
  window.ClearSymbolicPadding();

  Emitter& emitter = Emitter::Of(input);
  const auto numbers = stablehlo::ConvDimensionNumbersAttr::get(
      emitter.context(), axes.input_batch, axes.input_feature, axes.input_spatial,
      axes.kernel_input_feature, axes.kernel_output_feature, axes.kernel_spatial, axes.output_batch,
      axes.output_feature, axes.output_spatial);
  return emitter.Emit(
      OpKind::kConvolution, {input, kernel}, {options.result_dtype.value_or(input.dtype()), shape},
      {emitter.Attribute("dimension_numbers", numbers),
       emitter.IntsAttribute("window_strides", window.strides), window.PaddingAttribute(emitter),
       emitter.IntsAttribute("lhs_dilation", window.base_dilations),
       emitter.IntsAttribute("rhs_dilation", window.window_dilations),
       emitter.IntAttribute("feature_group_count", options.feature_groups),
       emitter.IntAttribute("batch_group_count", options.batch_groups)});
}

Array Fft(Array x, FftKind kind, const Ints& lengths) {
  using stablehlo::FftType;
  constexpr std::array kTypes = {FftType::FFT, FftType::IFFT, FftType::RFFT, FftType::IRFFT};
  const int64_t rank = std::ssize(lengths);
  Require(rank >= 1 && rank <= std::min(kMaxFftRank, x.rank()), "cannot transform ", rank,
          " axes of an array of rank ", x.rank());
  const bool is_single =
      x.dtype() == (kind == FftKind::kReal ? DType::kFloat32 : DType::kComplex64);
  const bool is_double =
      x.dtype() == (kind == FftKind::kReal ? DType::kFloat64 : DType::kComplex128);
  Require(is_single || is_double, "this Fourier transform is not defined on ", x.dtype());

  const Shape signal = Join(x.shape().First(-rank), lengths);
  const Shape half = signal.With(-1, lengths.back() == 0 ? 0 : (lengths.back() / 2) + 1);
  const Shape& expected = kind == FftKind::kInverseReal ? half : signal;
  if (x.shape() != expected) {
    Fail("a transform of lengths ", Shape(lengths), " needs shape ", expected, ", not ", x.shape());
  }
  ArrayType result{is_single ? DType::kComplex64 : DType::kComplex128,
                   kind == FftKind::kReal ? half : signal};
  if (kind == FftKind::kInverseReal) {
    result.dtype = is_single ? DType::kFloat32 : DType::kFloat64;
  }

  Emitter& emitter = Emitter::Of(x);
  const auto type =
      stablehlo::FftTypeAttr::get(emitter.context(), kTypes.at(static_cast<size_t>(kind)));
  return emitter.Emit(
      OpKind::kFft, {Conform(x, expected)}, result,
      {emitter.Attribute("fft_type", type), emitter.IntsAttribute("fft_length", lengths)});
}

Array Cholesky(Array x, bool lower) {
  x = AsSquareMatrices(x);
  Emitter& emitter = Emitter::Of(x);
  return emitter.Emit(OpKind::kCholesky, {x}, TypeOf(x), emitter.BoolAttribute("lower", lower));
}

Array TriangularSolve(Array a, Array b, const TriangularSolveOptions& options) {
  using stablehlo::TransposeKind;
  constexpr std::array kKinds = {TransposeKind::NO_TRANSPOSE, TransposeKind::TRANSPOSE,
                                 TransposeKind::ADJOINT};
  RequireOneDType(a, b);
  a = AsSquareMatrices(a);
  const int64_t free_axis = options.left_side ? -1 : -2;
  if (b.rank() != a.rank() || b.shape().Without(free_axis) != a.shape().Without(free_axis)) {
    Fail("cannot solve ", a.shape(), " against ", b.shape());
  }
  b = Conform(b, a.shape().With(free_axis, b.dim(free_axis)));

  Emitter& emitter = Emitter::Of(a);
  const auto transposition = stablehlo::TransposeKindAttr::get(
      emitter.context(), kKinds.at(static_cast<size_t>(options.transposition)));
  return emitter.Emit(OpKind::kTriangularSolve, {a, b}, TypeOf(b),
                      {emitter.BoolAttribute("left_side", options.left_side),
                       emitter.BoolAttribute("lower", options.lower),
                       emitter.BoolAttribute("unit_diagonal", options.unit_diagonal),
                       emitter.Attribute("transpose_a", transposition)});
}

}  // namespace weir::hlo
