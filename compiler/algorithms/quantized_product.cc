#include "compiler/algorithms/quantized_product.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace weir::hlo {
namespace {

constexpr DType kByte = DType::kInt8;
constexpr DType kInt = DType::kInt32;
constexpr int kLeast = -128;
constexpr int kGreatest = 127;

bool IsKnownZero(Array x) {
  const std::optional<Tensor> known = TryEvaluate(x);
  return known && std::ranges::all_of(known->ToIntegers(), [](int64_t n) { return n == 0; });
}

Array Centred(const Levels& x) { return Convert(x.values, kInt) - x.zero; }

// Whether `x` has 8 bits, and one zero point along each of `axes`.
bool HasFastForm(const Levels& x, const Ints& axes) {
  const auto is_shared = [&](int64_t axis) { return KnownEqual(x.zero.dim(axis), 1); };
  return SizeOf(x.values.dtype()) == 1 &&
         (x.zero.rank() == 0 || std::ranges::all_of(axes, is_shared));
}

// A zero point that the storage cannot hold could not serve as padding.
bool StorageHoldsZero(const Levels& x) {
  const std::optional<Tensor> known = TryEvaluate(x.zero);
  const int64_t shift = x.values.dtype() == kByte ? 0 : kLeast;
  const auto fits = [&](int64_t zero) {
    return zero + shift >= kLeast && zero + shift <= kGreatest;
  };
  return !known || std::ranges::all_of(known->ToIntegers(), fits);
}

Levels Signed(const Levels& x) {
  if (x.values.dtype() == kByte) return x;
  return {Convert(Convert(x.values, kInt) + kLeast, kByte), x.zero + kLeast};
}

Array Plus(Array sums, std::optional<Array> offset) { return offset ? sums + *offset : sums; }

// The sums over the first `count` axes of known bytes. Folding them is far slower.
Tensor SumOfLeading(const Tensor& bytes, size_t count) {
  Dims shape = bytes.shape();
  std::fill_n(shape.begin(), count, 1);
  Tensor sums(kInt, shape);
  const int64_t width = sums.size();
  auto* sum = reinterpret_cast<uint32_t*>(sums.mutable_data());
  const int8_t* row = bytes.values<int8_t>().data();
  for (const int8_t* end = row + bytes.size(); row < end; row += width) {
    for (int64_t i = 0; i < width; ++i) sum[i] += static_cast<uint32_t>(row[i]);
  }
  return sums;
}

Array SumAlong(Array x, const Ints& axes) {
  if (x.dtype() == kByte && axes == AxisRange(0, std::ssize(axes))) {
    if (const std::optional<Tensor> known = TryEvaluate(x))
      return x.builder().Constant(SumOfLeading(*known, axes.size()));
  }
  return KeepDims(ReduceSum(Convert(x, kInt), axes), axes);
}

// Lays out `x`, which is like one operand of a dot with its contracting axes of size 1, as the
// result is. The other operand's free axes come `before` and `after` its own.
Array AsInResult(Array x, const Ints& batch, const Ints& contracting, int64_t before,
                 int64_t after) {
  if (x.rank() == 0) return x;
  const Ints free = OtherAxes(JoinAxes(batch, contracting), x.rank());
  const Shape shape = Join(Join(x.shape().Pick(batch), Shape::Filled(before, 1)),
                           Join(x.shape().Pick(free), Shape::Filled(after, 1)));
  return Reshape(Transpose(x, JoinAxes(JoinAxes(batch, free), contracting)), shape);
}

// Turns `x`, which varies along one axis at most, to vary along `axis`.
Array Along(Array x, int64_t axis) {
  return x.rank() == 0 ? x : Reshape(x, Shape::Filled(x.rank(), 1).With(axis, x.elements()));
}

// Applies the padding and the input dilation of `options`, and removes them from it.
Array PaddedWithZero(const Levels& input, ConvolutionOptions& options) {
  const int64_t rank = input.values.rank();
  Shape low = Shape::Filled(rank, 0);
  Shape high = low;
  Ints interior(rank, 0);
  for (size_t i = 0; i < options.axes.input_spatial.size(); ++i) {
    const int64_t axis = CanonicalAxis(options.axes.input_spatial[i], rank);
    const auto position = static_cast<int64_t>(i);
    if (!options.padding_low.empty()) low[axis] = options.padding_low[position];
    if (!options.padding_high.empty()) high[axis] = options.padding_high[position];
    if (!options.lhs_dilations.empty()) interior[axis] = options.lhs_dilations[i] - 1;
  }
  options.padding_low = options.padding_high = {};
  options.lhs_dilations = {};

  if (input.zero.rank() == 0) {
    return Pad(input.values, Convert(input.zero, kByte), low, high, interior);
  }
  return Convert(Pad(Centred(input), 0, low, high, interior) + input.zero, kByte);
}

// For each element of the convolution's result, the sum of the inputs that it reads.
Array WindowSums(Array input, const Shape& kernel, const ConvolutionOptions& options) {
  const int64_t groups = options.feature_groups;
  const int64_t axis = options.axes.output_feature;
  const Dim& outputs = kernel[options.axes.kernel_output_feature];
  const Array ones =
      input.builder().Full(kByte, kernel.With(options.axes.kernel_output_feature, groups), 1);
  const Array sums = Convolution(input, ones, options);
  if (groups == 1) return sums;
  return Reshape(
      BroadcastTo(ExpandDims(sums, axis + 1), sums.shape().Inserted(axis + 1, outputs / groups)),
      sums.shape().With(axis, outputs));
}

}  // namespace

// (l - zl) . (r - zr) = l . r - zl sum(r - zr) - zr sum(l)
Array QuantizedDot(const Levels& lhs, const Levels& rhs, const DotAxes& axes,
                   std::optional<Array> bias) {
  if (!HasFastForm(lhs, axes.lhs_contracting) || !HasFastForm(rhs, axes.rhs_contracting)) {
    return Plus(DotGeneral(Centred(lhs), Centred(rhs), axes), bias);
  }
  const Levels left = Signed(lhs);
  const Levels right = Signed(rhs);
  Array sums = DotGeneral(left.values, right.values, axes, kInt);

  const int64_t shared = std::ssize(axes.lhs_batch) + std::ssize(axes.lhs_contracting);
  const auto as_rows = [&](Array x) {
    return AsInResult(x, axes.lhs_batch, axes.lhs_contracting, 0, right.values.rank() - shared);
  };
  const auto as_columns = [&](Array x) {
    return AsInResult(x, axes.rhs_batch, axes.rhs_contracting, left.values.rank() - shared, 0);
  };
  const bool is_symmetric = IsKnownZero(right.zero);
  if (!IsKnownZero(left.zero)) {
    const Array weights = is_symmetric ? right.values : Centred(right);
    bias = Plus(-as_rows(left.zero) * as_columns(SumAlong(weights, axes.rhs_contracting)), bias);
  }
  if (!is_symmetric) {
    sums = sums - as_columns(right.zero) * as_rows(SumAlong(left.values, axes.lhs_contracting));
  }
  return Plus(sums, bias);
}

Array QuantizedConvolution(const Levels& input, const Levels& kernel, ConvolutionOptions options,
                           std::optional<Array> bias) {
  const ConvolutionAxes axes = options.axes;
  const Ints depth = OtherAxes({axes.kernel_output_feature}, kernel.values.rank());
  options.result_dtype = kInt;
  if (!HasFastForm(input, OtherAxes({axes.input_batch}, input.values.rank())) ||
      !HasFastForm(kernel, depth) || !StorageHoldsZero(input) || options.batch_groups != 1) {
    return Plus(Convolution(Centred(input), Centred(kernel), options), bias);
  }
  const Levels left = Signed(input);
  const Levels right = Signed(kernel);
  const Array padded = PaddedWithZero(left, options);
  Array sums = Convolution(padded, right.values, options);

  const bool is_symmetric = IsKnownZero(right.zero);
  if (!IsKnownZero(left.zero)) {
    const Array weights = SumAlong(is_symmetric ? right.values : Centred(right), depth);
    bias = Plus(-Along(left.zero, axes.output_batch) * Along(weights, axes.output_feature), bias);
  }
  if (!is_symmetric) {
    sums = sums - Along(right.zero, axes.output_feature) *
                      WindowSums(padded, right.values.shape(), options);
  }
  return Plus(sums, bias);
}

QuantizedExamples QuantizeExamples(Array x, const Ints& axes, bool symmetric) {
  constexpr DType kFloat = DType::kFloat32;
  constexpr DType kDouble = DType::kFloat64;
  if (symmetric) {
    const Array range = KeepDims(ReduceMax(Abs(x), axes), axes);
    const Array steps = RoundHalfAway(x * Select(range > 0, kGreatest / range, 0));
    return {{Convert(Clamp(-kGreatest, steps, kGreatest), kByte), x.builder().Scalar(kInt, 0)},
            Select(range > 0, range / kGreatest, 1)};
  }
  const Array low = Convert(KeepDims(Minimum(ReduceMin(x, axes), 0), axes), kDouble);
  const Array width = Convert(KeepDims(Maximum(ReduceMax(x, axes), 0), axes), kDouble) - low;
  const Array scale = Convert(Select(width > 0, width / (kGreatest - kLeast), 1), kFloat);
  const Array per_unit = Convert(Select(width > 0, (kGreatest - kLeast) / width, 0), kFloat);
  const Array zero = Convert(RoundHalfAway(kLeast - low / Convert(scale, kDouble)), kInt);
  const Array steps = Convert(Floor(x * per_unit + 0.5), kInt);
  return {{Convert(Clamp(kLeast, steps + zero, kGreatest), kByte), zero}, scale};
}

}  // namespace weir::hlo
