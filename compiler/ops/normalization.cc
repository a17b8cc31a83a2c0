// Ops that scale or shift each channel: biases, batch normalisation and local response
// normalisation.

#include <string>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/sliding_window.h"

namespace weir::ops {
namespace {

// The channels of an image, and statistics over all its other axes.
class Channels {
 public:
  Channels(const Lowering& op, Array image)
      : shape_(image.shape()),
        axis_(ImageLayout::Of(op.attributes(), image.rank()).channel_axis()),
        others_(hlo::OtherAxes({axis_}, image.rank())) {}

  // Checks that `vector` has an element for each channel, and returns it in at least float32.
  Array Parameter(Array vector, std::string_view name) const {
    RequireOneEach(vector, name);
    return Widen(vector);
  }

  void RequireOneEach(Array vector, std::string_view name) const {
    Require(vector.rank() == 1 && vector.dim(0) == shape_[axis_], "'", name,
            "' must have an element for each channel (axis ", axis_, ") of ", shape_, ", but is ",
            vector);
  }

  Array Spread(Array vector) const { return BroadcastInDim(vector, shape_, {axis_}); }
  Dim samples() const { return shape_.Pick(others_).elements(); }
  Array Sum(Array x) const { return ReduceSum(x, others_); }
  Array Mean(Array x) const { return Sum(x) / samples(); }

 private:
  Shape shape_;
  int64_t axis_;
  Ints others_;
};

Array LowerBiasAdd(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 2);
  const Channels channels(op, x);
  channels.RequireOneEach(op.Input(1), "bias");
  return x + channels.Spread(op.Input(1));
}

Array LowerBiasAddGrad(Lowering& op) {
  const Array gradient = op.InputOfMinRank(0, 2);
  return Convert(Channels(op, gradient).Sum(Widen(gradient)), gradient.dtype());
}

Array BatchNormImage(const Lowering& op, int index) {
  const Array x = op.Input(index);
  Require(x.rank() == 4 || x.rank() == 5, "the input must have rank 4 or 5, but is ", x);
  return Widen(x);
}

// y, the running mean and variance, and the mean and variance that the gradient needs.
Arrays NormalizeByGivenStatistics(const Lowering& op, Array x) {
  const Channels channels(op, x);
  const Array mean = channels.Parameter(op.Input(3), "mean");
  const Array variance = channels.Parameter(op.Input(4), "variance");
  const Array factor =
      channels.Parameter(op.Input(1), "scale") * Rsqrt(variance + op.Attr<float>("epsilon"));
  const Array shift = channels.Parameter(op.Input(2), "offset") - mean * factor;
  return {x * channels.Spread(factor) + channels.Spread(shift), mean, variance, mean, variance};
}

Arrays NormalizeByOwnStatistics(const Lowering& op, Array x) {
  const Channels channels(op, x);
  const Array mean = channels.Mean(x);
  const Array centred = x - channels.Spread(mean);
  const Array variance = channels.Mean(centred * centred);
  const Array factor =
      channels.Parameter(op.Input(1), "scale") * Rsqrt(variance + op.Attr<float>("epsilon"));
  const Array y = centred * channels.Spread(factor) +
                  channels.Spread(channels.Parameter(op.Input(2), "offset"));

  const Array samples = ScalarLike(x, channels.samples());
  const Array unbiased = variance * (samples / Maximum(samples - 1, 1));
  const float rate = op.Attr<float>("exponential_avg_factor");
  if (rate == 1) return {y, mean, unbiased, mean, variance};

  const auto running = [&](int index, std::string_view name, Array latest) {
    return channels.Parameter(op.Input(index), name) * (1 - rate) + latest * rate;
  };
  return {y, running(3, "mean", mean), running(4, "variance", unbiased), mean, variance};
}

// Converts to the outputs' dtypes, and fills the outputs that only cuDNN uses.
Arrays AsOutputs(const Lowering& op, Arrays results, const Shape& reserve_shape) {
  for (int i = 0; i < op.num_outputs(); ++i) {
    if (i == std::ssize(results))
      results.push_back(op.builder().Zeros(op.OutputDType(i), reserve_shape));
    results[i] = Convert(results[i], op.OutputDType(i));
  }
  return results;
}

Arrays Normalize(const Lowering& op) {
  const Array x = BatchNormImage(op, 0);
  return op.Attr<bool>("is_training") ? NormalizeByOwnStatistics(op, x)
                                      : NormalizeByGivenStatistics(op, x);
}

Arrays LowerBatchNorm(Lowering& op) { return AsOutputs(op, Normalize(op), {}); }

Arrays LowerBatchNormWithActivation(Lowering& op) {
  Arrays results = Normalize(op);
  for (const Array side_input : op.InputList(5)) results[0] = results[0] + Widen(side_input);
  if (op.Attr<std::string>("activation_mode") == "Relu") results[0] = Maximum(results[0], 0);
  return AsOutputs(op, results, {});
}

void InferBatchNorm(ShapeInference& op) {
  op.SetOutput(0, op.Input(0));
  for (const int statistic : {1, 2, 3, 4}) op.SetOutput(statistic, op.Input(1));
}

Arrays LowerBatchNormGrad(Lowering& op) {
  const Array gradient = BatchNormImage(op, 0);
  const Array x = BatchNormImage(op, 1);
  Require(x.shape() == gradient.shape(), "'x' and 'y_backprop' must have one shape, but are ", x,
          " and ", gradient);
  const Channels channels(op, x);
  const Array centred = x - channels.Spread(channels.Parameter(op.Input(3), "reserve_space_1"));
  const Array precision =
      Rsqrt(channels.Parameter(op.Input(4), "reserve_space_2") + op.Attr<float>("epsilon"));

  Array direction = gradient;
  if (op.Attr<bool>("is_training")) {
    const Array slope = channels.Mean(gradient * centred) * precision * precision;
    direction =
        gradient - channels.Spread(channels.Mean(gradient)) - centred * channels.Spread(slope);
  }
  const Array factor = channels.Parameter(op.Input(2), "scale") * precision;
  return AsOutputs(op,
                   {direction * channels.Spread(factor),
                    channels.Sum(gradient * centred) * precision, channels.Sum(gradient)},
                   {0});
}

Array LowerGlobalNormalization(Lowering& op) {
  const Array x = Widen(op.InputOfRank(0, 4));
  const Channels channels(op, x);
  Array factor = Rsqrt(channels.Parameter(op.Input(2), "v") + op.Attr<float>("variance_epsilon"));
  if (op.Attr<bool>("scale_after_normalization"))
    factor = factor * channels.Parameter(op.Input(4), "gamma");
  const Array shift =
      channels.Parameter(op.Input(3), "beta") - channels.Parameter(op.Input(1), "m") * factor;
  return Convert(x * channels.Spread(factor) + channels.Spread(shift), op.OutputDType());
}

Array SumOverNearbyChannels(const Lowering& op, Array x) {
  const int64_t requested = op.Attr<int64_t>("depth_radius");
  Require(requested >= 0, "'depth_radius' must not be negative, but is ", requested);
  const int64_t radius = Min(x.dim(3), requested).value();
  const Shape padding = {0, 0, 0, radius};
  const hlo::Window window = {
      .sizes = {1, 1, 1, 2 * radius + 1}, .padding_low = padding, .padding_high = padding};
  return ReduceWindow(x, 0, window, hlo::Add);
}

Array LocalResponse(const Lowering& op, Array x) {
  return SumOverNearbyChannels(op, x * x) * op.Attr<float>("alpha") + op.Attr<float>("bias");
}

Array LowerLrn(Lowering& op) {
  const Array x = Widen(op.InputOfRank(0, 4));
  return Convert(x * Pow(LocalResponse(op, x), -op.Attr<float>("beta")), op.OutputDType());
}

Array LowerLrnGrad(Lowering& op) {
  const Array gradient = Widen(op.InputOfRank(0, 4));
  const Array x = Widen(op.Input(1));
  const Array y = Widen(op.Input(2));
  Require(x.shape() == gradient.shape() && y.shape() == gradient.shape(),
          "all inputs must have one shape");

  const float beta = op.Attr<float>("beta");
  const Array response = LocalResponse(op, x);
  const Array through_response = x * SumOverNearbyChannels(op, gradient * y / response);
  return Convert(
      gradient * Pow(response, -beta) - through_response * (2 * op.Attr<float>("alpha") * beta),
      op.OutputDType());
}

constexpr char kPlanar[] = "data_format: {'NHWC', 'NCHW'} = 'NHWC'";
constexpr char kBatchNormAttributes[] =
    "T: floating, epsilon: float = 0.0001, is_training: bool = true, "
    "data_format: {'NHWC', 'NCHW', 'NDHWC', 'NCDHW'} = 'NHWC'";

// `statistic` is the dtype of all but the image.
OpDef& AddBatchNorm(OpTable& table, const char* name, const char* statistic) {
  OpDef& def = table.Add(name).In("x: T").Out("y: T");
  for (const char* input : {"scale", "offset", "mean", "variance"})
    def.In(StrCat(input, ": ", statistic));
  for (const char* output :
       {"batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2"}) {
    def.Out(StrCat(output, ": ", statistic));
  }
  return def.Attr(kBatchNormAttributes)
      .Attr("exponential_avg_factor: float = 1")
      .Shape(InferBatchNorm)
      .Lower(LowerBatchNorm);
}

void AddBatchNormOps(OpTable& table) {
  AddBatchNorm(table, "FusedBatchNorm", "T");
  AddBatchNorm(table, "FusedBatchNormV2", "U").Attr("U: floating");
  AddBatchNorm(table, "FusedBatchNormV3", "U").Attr("U: floating").Out("reserve_space_3: U");
  AddBatchNorm(table, "_FusedBatchNormEx", "U")
      .In("side_input: num_side_inputs * T")
      .Out("reserve_space_3: U")
      .Attr(
          "U: floating, num_side_inputs: int >= 0 = 0, activation_mode: {'Identity', 'Relu'} = "
          "'Identity'")
      .Lower(LowerBatchNormWithActivation);

  table.Add("FusedBatchNormGrad")
      .In("y_backprop: T, x: T, scale: T, reserve_space_1: T, reserve_space_2: T")
      .Out(
          "x_backprop: T, scale_backprop: T, offset_backprop: T, reserve_space_3: T, "
          "reserve_space_4: T")
      .Attr(kBatchNormAttributes)
      .Lower(LowerBatchNormGrad);
  table.Add("FusedBatchNormGradV2")
      .In("y_backprop: T, x: T, scale: float, reserve_space_1: U, reserve_space_2: U")
      .Out(
          "x_backprop: T, scale_backprop: U, offset_backprop: U, reserve_space_3: U, "
          "reserve_space_4: U")
      .Attr(kBatchNormAttributes)
      .Attr("U: {float}")
      .Lower(LowerBatchNormGrad);
  table.Add("FusedBatchNormGradV3")
      .In("y_backprop: T, x: T, scale: float, reserve_space_1: U, reserve_space_2: U, "
          "reserve_space_3: U")
      .Out(
          "x_backprop: T, scale_backprop: U, offset_backprop: U, reserve_space_4: U, "
          "reserve_space_5: U")
      .Attr(kBatchNormAttributes)
      .Attr("U: {float}")
      .Lower(LowerBatchNormGrad);

  table.Add("BatchNormWithGlobalNormalization")
      .In("t: T, m: T, v: T, beta: T, gamma: T")
      .Out("result: T")
      .Attr("T: floating, variance_epsilon: float, scale_after_normalization: bool")
      .Shape(SameAsInput)
      .Lower(LowerGlobalNormalization);
}

}  // namespace

void RegisterNormalizationOps(OpTable& table) {
  table.Add("BiasAdd")
      .In("value: T, bias: T")
      .Out("output: T")
      .Attr("T: numeric")
      .Attr(kPlanar)
      .Shape(SameAsInput)
      .Lower(LowerBiasAdd);
  table.Add("BiasAddV1")
      .In("value: T, bias: T")
      .Out("output: T")
      .Attr("T: numeric")
      .Shape(SameAsInput)
      .Lower(LowerBiasAdd);
  table.Add("BiasAddGrad")
      .In("out_backprop: T")
      .Out("output: T")
      .Attr("T: numeric")
      .Attr(kPlanar)
      .Lower(LowerBiasAddGrad);

  AddBatchNormOps(table);

  constexpr char kLrnAttributes[] =
      "depth_radius: int = 5, bias: float = 1, alpha: float = 1, beta: float = 0.5, T: floating = "
      "float";
  table.Add("LRN")
      .In("input: T")
      .Out("output: T")
      .Attr(kLrnAttributes)
      .Shape(SameAsInput)
      .Lower(LowerLrn);
  table.Add("LRNGrad")
      .In("input_grads: T, input_image: T, output_image: T")
      .Out("output: T")
      .Attr(kLrnAttributes)
      .Shape(SameAsInput)
      .Lower(LowerLrnGrad);
}

}  // namespace weir::ops
