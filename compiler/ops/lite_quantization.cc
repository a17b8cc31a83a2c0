// The quantised arithmetic of TensorFlow Lite models, for which TensorFlow has no ops.
//
// A product multiplies integers into int32, adds `bias` and multiplies by `scale`, both of which
// hold one value or one for each output channel. A float input is first quantised by the range of
// each example. An integer result is rounded as by _LiteRound, or if
// `fixed_point` says so as by _LiteRescale.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "compiler/algorithms/quantized_product.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/sliding_window.h"

namespace weir::ops {
namespace {

constexpr DType kInt = DType::kInt32;
constexpr DType kDouble = DType::kFloat64;
constexpr int64_t kImageRank = 4;

// The distance from the zero point to the limit that `attribute` holds.
int64_t StepsTo(const Lowering& op, std::string_view attribute) {
  return (Dim(op.Attr<int64_t>(attribute)) - op.Attr<int64_t>("zero_point")).value();
}

// The level nearest to `steps` from the zero point, within the op's limits.
Array Round(const Lowering& op, Array steps) {
  if (IsFloat(op.OutputDType())) return steps;
  const int64_t zero = op.Attr<int64_t>("zero_point");
  const Array limited = hlo::Clamp(static_cast<double>(StepsTo(op, "min")), steps,
                                   static_cast<double>(StepsTo(op, "max")));
  return Convert(Convert(RoundHalfEven(limited), kInt) + zero, op.OutputDType());
}

// The level `steps` from the zero point, within the op's limits. `steps` is int32.
Array Limit(const Lowering& op, Array steps) {
  const int64_t zero = op.Attr<int64_t>("zero_point");
  const Array limited = hlo::Clamp(StepsTo(op, "min"), steps, StepsTo(op, "max"));
  return Convert(limited + zero, op.OutputDType());
}

// x * scale as LiteRT's fixed-point kernels have it: they round after multiplying by the scale's 31
// leading bits, and again after its power of two. Float64 holds each step closely enough.
Array Rescale(const Lowering& op, Array x, Array scale) {
  constexpr int64_t kExponentBits = int64_t{0x7ff} << 52;
  constexpr double kPrecision = 0x1p31;
  const Array power =
      Minimum(Bitcast(Bitcast(scale, DType::kInt64) & kExponentBits, kDouble) * 2, 1);
  const Array fraction = RoundHalfAway(scale / power * kPrecision) / kPrecision;
  const Array steps = Floor(Convert(x, kDouble) * fraction + 0.5) * power;
  const bool halves_go_up = op.Attr<std::string>("fixed_point") == "halves_up";
  return Limit(op, Convert(halves_go_up ? Floor(steps + 0.5) : RoundHalfAway(steps), kInt));
}

// A positive number as a 16-bit fraction of one, and a power of two.
struct ShortFactor {
  explicit ShortFactor(float number) {
    constexpr double kOne = 1 << 15;
    Require(number > 0 && std::isnormal(number), "its scales must be positive");
    fraction =
        static_cast<int>(std::min(std::round(std::frexp(number, &exponent) * kOne), kOne - 1));
  }

  int fraction = 0;
  int exponent = 0;
};

// LiteRT computes it with 16-bit fractions, and so is now and then a step from the nearest level.
Array LowerHardSwish(Lowering& op) {
  constexpr int kBits = 15;
  constexpr int kOne = 1 << kBits;
  constexpr int kSpareBits = 7;
  const auto times = [](Array x, int fraction) { return (x * fraction + kOne / 2) >> kBits; };
  const auto doubled = [&](Array x, int count) {
    return hlo::Clamp(-kOne, x << std::min(count, kBits), kOne - 1);
  };
  const auto halved = [](Array x, int count) {
    count = std::min(count, kBits + 2);
    return count <= 0 ? x : (x + (x >> (2 * kBits)) + (1 << (count - 1))) >> count;
  };

  const float step = op.Attr<float>("input_scale") / (1 << kSpareBits);
  const ShortFactor to_output(step / op.Attr<float>("output_scale"));
  const ShortFactor to_gate(step / (3.0F / kOne));
  const Array x = (Convert(op.Input(0), kInt) - op.Attr<int64_t>("input_zero_point")) << kSpareBits;
  const Array third = to_gate.exponent > 0
                          ? doubled(times(doubled(x, to_gate.exponent - 1), to_gate.fraction), 1)
                          : halved(times(x, to_gate.fraction), -to_gate.exponent);
  const Array product = ((third + kOne) >> 1) * times(x, to_output.fraction);
  const Array towards_zero = (product + ((product >> (2 * kBits + 1)) & (kOne - 1))) >> kBits;
  Require(to_output.exponent <= 0, "its output's scale is too small beside its input's");
  return Limit(op, halved(towards_zero, -to_output.exponent));
}

class Product {
 public:
  // An example of `input` spans `example_axes`.
  Product(const Lowering& op, Array input, const Ints& example_axes) : op_(op) {
    if (IsFloat(input.dtype())) {
      const hlo::QuantizedExamples examples =
          QuantizeExamples(input, example_axes, op.Attr<bool>("symmetric"));
      input_ = examples.levels;
      input_scale_ = examples.scale;
    } else {
      input_ = {input, Zero("input_zero_point")};
    }
  }

  const hlo::Levels& input() const { return input_; }
  hlo::Levels Filter(Array values) const { return {values, Zero("filter_zero_point")}; }

  Array Finish(Array sums, Array scale) const {
    if (op_.Attr<std::string>("fixed_point") != "no")
      return Rescale(op_, sums, Convert(scale, kDouble));
    scale = Convert(scale, DType::kFloat32);
    const Array factor = input_scale_.is_null() ? scale : scale * input_scale_;
    return Round(op_, Convert(sums, DType::kFloat32) * factor);
  }

 private:
  Array Zero(std::string_view attribute) const {
    return op_.builder().Scalar(kInt, op_.Attr<int64_t>(attribute));
  }

  const Lowering& op_;
  hlo::Levels input_;
  Array input_scale_;
};

Array PerChannel(const Lowering& op, int index, const Dim& channels) {
  const Array values = Flatten(op.Input(index));
  Require(values.dim(0) == 1 || values.dim(0) == channels, "there are ", channels,
          " output channels, but ", values.dim(0), " biases or scales");
  return values;
}

Array LowerConvolution(Lowering& op) {
  const Array x = op.InputOfRank(0, kImageRank);
  const Array filter = op.InputOfRank(1, kImageRank);
  Require(filter.dim(2) > 0 && x.dim(3) % filter.dim(2) == 0, "the input ", x, " has ", x.dim(3),
          " channels, but the filter ", filter, " takes ", filter.dim(2));
  const SlidingWindow window(op.attributes(), kImageRank, op.Attr<Ints>("strides"),
                             op.Attr<Ints>("dilations"));
  window.RequireSpatial();

  hlo::ConvolutionOptions options = {.axes = hlo::ConvolutionAxes::ChannelsLast(2),
                                     .feature_groups = (x.dim(3) / filter.dim(2)).value()};
  for (const int64_t axis : {1, 2}) {
    const Placement place = window.Place(axis, x.dim(axis), filter.dim(axis - 1));
    options.strides.push_back(window.strides()[axis]);
    options.rhs_dilations.push_back(window.dilations()[axis]);
    options.padding_low.push_back(place.low_padding);
    options.padding_high.push_back(place.high_padding);
  }
  const Product product(op, x, {1, 2, 3});
  return product.Finish(QuantizedConvolution(product.input(), product.Filter(filter), options,
                                             PerChannel(op, 2, filter.dim(3))),
                        PerChannel(op, 3, filter.dim(3)));
}

// The taps of `filter` that reach each place in a block of `strides` outputs, as that many times
// the output channels of an ordinary convolution.
Array FilterOfPhases(Array filter, const Ints& strides, int64_t zero) {
  const Shape taps = {CeilDiv(filter.dim(0), strides[1]), CeilDiv(filter.dim(1), strides[2])};
  const Array whole =
      Pad(filter, zero, Shape::Filled(kImageRank, 0),
          {taps[0] * strides[1] - filter.dim(0), taps[1] * strides[2] - filter.dim(1), 0, 0});
  const Array split =
      Reshape(whole, {taps[0], strides[1], taps[1], strides[2], filter.dim(2), filter.dim(3)});
  return Reshape(Transpose(Reverse(split, {0, 2}), {0, 2, 4, 1, 3, 5}),
                 Join(taps, {filter.dim(2), filter.dim(3) * strides[1] * strides[2]}));
}

// Computes each block of outputs as channels, so that nothing is multiplied by the holes between
// the inputs.
Array LowerTransposedConvolution(Lowering& op) {
  const Array x = op.InputOfRank(0, kImageRank);
  const Array filter = op.InputOfRank(1, kImageRank);
  const Shape sizes = op.InputDims(4);
  Require(sizes.rank() == kImageRank, "the output's shape must have 4 sizes, but is ", sizes);
  const SlidingWindow window(op.attributes(), kImageRank, op.Attr<Ints>("strides"));
  window.RequireSpatial();
  const Ints& strides = window.strides();
  const Array phases = FilterOfPhases(filter, strides, op.Attr<int64_t>("filter_zero_point"));

  hlo::ConvolutionOptions options = {.axes = hlo::ConvolutionAxes::ChannelsLast(2)};
  Shape start = Shape::Filled(kImageRank, 0);
  Shape limit = {x.dim(0), 0, 0, filter.dim(3)};
  for (const int64_t axis : {1, 2}) {
    Require(sizes[axis] > 0, "the output's shape ", sizes, " is empty");
    start[axis] = window.Place(axis, sizes[axis], filter.dim(axis - 1)).low_padding;
    limit[axis] = start[axis] + sizes[axis];
    options.padding_low.push_back(phases.dim(axis - 1) - 1);
    options.padding_high.push_back(CeilDiv(limit[axis], strides[axis]) - x.dim(axis));
  }

  const auto per_phase = [&](int index) {
    const Array values = PerChannel(op, index, filter.dim(3));
    return Flatten(BroadcastTo(values, {strides[1] * strides[2], filter.dim(3)}));
  };
  const Product product(op, x, {1, 2, 3});
  const Array blocks = product.Finish(
      QuantizedConvolution(product.input(), product.Filter(phases), options, per_phase(2)),
      per_phase(3));
  const Array split =
      Reshape(blocks, Join(blocks.shape().First(3), {strides[1], strides[2], filter.dim(3)}));
  const Shape image = {x.dim(0), blocks.dim(1) * strides[1], blocks.dim(2) * strides[2],
                       filter.dim(3)};
  return Slice(Reshape(SwapAxes(split, 2, 3), image), start, limit);
}

Array LowerMatMul(Lowering& op) {
  Array x = op.InputOfMinRank(0, 2);
  Array y = op.InputOfMinRank(1, 2);
  if (op.Attr<bool>("adj_x")) x = SwapAxes(x, -1, -2);
  if (op.Attr<bool>("adj_y")) y = SwapAxes(y, -1, -2);
  Require(x.dim(-1) == y.dim(-2), "cannot multiply ", x.shape(), " by ", y.shape());

  hlo::DotAxes axes;
  if (y.rank() > 2) {
    const Shape batch = BroadcastShapes(x.shape().First(-2), y.shape().First(-2));
    x = BroadcastTo(x, Join(batch, x.shape().From(-2)));
    y = BroadcastTo(y, Join(batch, y.shape().From(-2)));
    axes.lhs_batch = axes.rhs_batch = hlo::AxisRange(0, batch.rank());
  }
  axes.lhs_contracting = {x.rank() - 1};
  axes.rhs_contracting = {y.rank() - 2};
  const Product product(op, x, axes.lhs_contracting);
  return product.Finish(
      QuantizedDot(product.input(), product.Filter(y), axes, PerChannel(op, 2, y.dim(-1))),
      PerChannel(op, 3, y.dim(-1)));
}

OpDef& WithRounding(OpDef& def) {
  return def.Out("output: out_type")
      .Attr("zero_point: int = 0, min: int = -128, max: int = 127")
      .Attr("out_type: {float, int8, uint8, int16, uint16, int32} = float");
}

constexpr std::string_view kFixedPoint = "fixed_point: {'no', 'halves_away', 'halves_up'} = 'no'";

OpDef& AddProduct(OpTable& table, std::string_view name) {
  return WithRounding(table.Add(name))
      .In("input: T, filter: Tfilter, bias: int32, scale: Tscale")
      .Attr(kFixedPoint)
      .Attr("T: {float, int8, uint8}, Tfilter: {int8, uint8}, Tscale: {float, double}")
      .Attr("input_zero_point: int = 0, filter_zero_point: int = 0, symmetric: bool = false");
}

}  // namespace

void RegisterLiteQuantizationOps(OpTable& table) {
  constexpr std::string_view kWindow = "strides: list(int), padding: {'SAME', 'VALID'}";
  WithRounding(table.Add("_LiteRound").In("steps: float"))
      .Shape(SameAsInput)
      .Lower([](Lowering& op) { return Round(op, op.Input(0)); });
  WithRounding(table.Add("_LiteRescale").In("steps: int32, scale: double"))
      .Attr(kFixedPoint)
      .Lower([](Lowering& op) { return Rescale(op, op.Input(0), op.Input(1)); });
  WithRounding(table.Add("_LiteHardSwish").In("input: T"))
      .Attr("T: {int8, uint8}, input_zero_point: int, input_scale: float, output_scale: float")
      .Shape(SameAsInput)
      .Lower(LowerHardSwish);
  AddProduct(table, "_LiteConv2D")
      .Attr(kWindow)
      .Attr("dilations: list(int) = [1, 1, 1, 1]")
      .Lower(LowerConvolution);
  AddProduct(table, "_LiteConv2DTranspose")
      .In("output_shape: int32")
      .ShapeLike("output_shape")
      .Attr(kWindow)
      .Lower(LowerTransposedConvolution);
  AddProduct(table, "_LiteMatMul")
      .Attr("adj_x: bool = false, adj_y: bool = false")
      .Lower(LowerMatMul);
}

}  // namespace weir::ops
