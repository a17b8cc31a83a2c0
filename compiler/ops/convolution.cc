// Convolutions in any number of dimensions, plain, grouped or depthwise, and their gradients.

#include <utility>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/sliding_window.h"

namespace weir::ops {
namespace {

// One kind of convolution. A filter is [taps..., input channels of a group, output channels], or
// if depthwise [taps..., input channels, multiplier].
struct ConvolutionKind {
  int64_t rank;
  bool depthwise = false;
};

SlidingWindow WindowOf(const Attributes& attributes, int64_t rank) {
  SlidingWindow window(attributes, rank, attributes.Get<Ints>("strides"),
                       attributes.Get<Ints>("dilations"));
  window.RequireSpatial();
  return window;
}

// The geometry of a convolution, which its two gradients share.
class Convolution {
 public:
  Convolution(const Attributes& attributes, ConvolutionKind kind, const Shape& input,
              const Shape& filter)
      : window_(WindowOf(attributes, kind.rank)), input_(input), filter_(filter), output_(input) {
    Require(input.rank() == kind.rank && filter.rank() == kind.rank,
            "input and filter must have rank ", kind.rank, ", but their shapes are ", input,
            " and ", filter);
    const Dim& channels = input[window_.layout().channel_axis()];
    Require(kind.depthwise ? channels == filter[-2] : filter[-2] > 0 && channels % filter[-2] == 0,
            "the input ", input, " has ", channels, " channels, but the filter ", filter, " takes ",
            filter[-2]);
    if (kind.depthwise) filter_ = Join(filter.First(-2), {1, filter[-2] * filter[-1]});

    groups_ = (channels / filter_[-2]).value();
    Require(groups_ > 0 && filter_[-1] % groups_ == 0, "the filter's ", filter_[-1],
            " output channels do not divide into ", groups_, " groups");
    output_[window_.layout().channel_axis()] = filter_[-1];
    PlaceWindow();
  }

  Array Forward(Array input, Array filter) const {
    if (output_.elements() == 0 || input_.elements() == 0)
      return input.builder().Zeros(input.dtype(), output_);
    const Array centred = window_.CentreVolume(input, filter_.First(-2));
    return Convolve(centred, Reshape(filter, filter_), options_);
  }

  // Spreads the gradient out by the strides and convolves it with the mirrored filter.
  Array InputGradient(Array filter, Array gradient) const {
    if (IsEmpty(gradient)) return filter.builder().Zeros(filter.dtype(), input_);

    hlo::ConvolutionOptions options = options_;
    options.lhs_dilations = std::exchange(options.strides, {});
    std::swap(options.axes.kernel_input_feature, options.axes.kernel_output_feature);
    for (int64_t i = 0; i < spatial_rank(); ++i) {
      const int64_t axis = options.axes.input_spatial[i];
      options.padding_low[i] = window_.Span(axis, filter_[i]) - 1 - options_.padding_low[i];
      options.padding_high[i] = input_[axis] + options_.padding_low[i] - Reach(gradient, axis);
    }
    return Convolve(gradient, Reverse(GroupedByInput(filter), options.axes.kernel_spatial),
                    options);
  }

  // Convolves the input with the gradient, where batch and channels change parts.
  Array FilterGradient(Array input, Array gradient) const {
    if (IsEmpty(gradient)) return input.builder().Zeros(input.dtype(), filter_);

    const hlo::ConvolutionAxes& forward = options_.axes;
    hlo::ConvolutionOptions options = options_;
    options.axes = {.input_batch = forward.input_feature,
                    .input_feature = forward.input_batch,
                    .input_spatial = forward.input_spatial,
                    .kernel_input_feature = forward.output_batch,
                    .kernel_output_feature = forward.output_feature,
                    .kernel_spatial = forward.output_spatial,
                    .output_batch = forward.kernel_input_feature,
                    .output_feature = forward.kernel_output_feature,
                    .output_spatial = forward.kernel_spatial};
    std::swap(options.strides, options.rhs_dilations);
    std::swap(options.feature_groups, options.batch_groups);
    for (int64_t i = 0; i < spatial_rank(); ++i) {
      const int64_t axis = forward.input_spatial[i];
      const Dim covered = window_.Span(axis, filter_[i]) - 1 + Reach(gradient, axis);
      options.padding_high[i] = covered - input_[axis] - options.padding_low[i];
    }
    return Convolve(input, gradient, options);
  }

 private:
  static Array Convolve(Array input, Array kernel, const hlo::ConvolutionOptions& options) {
    return Convert(hlo::Convolution(Widen(input), Widen(kernel), options), input.dtype());
  }

  int64_t spatial_rank() const { return input_.rank() - 2; }

  void PlaceWindow() {
    options_.axes = window_.layout().channels_first
                        ? hlo::ConvolutionAxes::ChannelsFirst(spatial_rank())
                        : hlo::ConvolutionAxes::ChannelsLast(spatial_rank());
    options_.feature_groups = groups_;
    for (int64_t i = 0; i < spatial_rank(); ++i) {
      const int64_t axis = options_.axes.input_spatial[i];
      const Placement place = window_.Place(axis, input_[axis], filter_[i]);
      output_[axis] = place.positions;
      options_.strides.push_back(window_.strides()[axis]);
      options_.rhs_dilations.push_back(window_.dilations()[axis]);
      options_.padding_low.push_back(place.low_padding);
      options_.padding_high.push_back(place.high_padding);
    }
  }

  // Also checks the gradient's shape.
  bool IsEmpty(Array gradient) const {
    Require(gradient.shape() == output_,
            "'out_backprop' must have the shape of the convolution's result, ", output_,
            ", but is ", gradient);
    return gradient.elements() == 0 || input_.elements() == 0;
  }

  // The distance from the first window's start to just past the last one's.
  Dim Reach(Array gradient, int64_t axis) const {
    return (gradient.dim(axis) - 1) * window_.strides()[axis] + 1;
  }

  // The filter as [taps..., input channels, output channels of a group].
  Array GroupedByInput(Array filter) const {
    const Shape taps = filter_.First(-2);
    const Dim outputs = filter_[-1] / groups_;
    const Shape regrouped = Join(taps, {filter_[-2] * groups_, outputs});
    if (groups_ == 1 || KnownEqual(filter_[-2], 1)) return Reshape(filter, regrouped);
    return Reshape(SwapAxes(Reshape(filter, Join(taps, {filter_[-2], groups_, outputs})), -3, -2),
                   regrouped);
  }

  SlidingWindow window_;
  Shape input_;
  Shape filter_;  // Never in the depthwise form.
  Shape output_;
  int64_t groups_ = 1;
  hlo::ConvolutionOptions options_;
};

// Conv takes any number of batch axes.
Array LowerConv(Lowering& op) {
  const int64_t batch_rank = op.Attr<int64_t>("batch_dims");
  const Array filter = op.InputOfMinRank(1, 3);
  Require(batch_rank >= 0, "'batch_dims' must not be negative");
  op.InputOfMinRank(0, batch_rank);
  const Array input = op.InputOfRank(0, batch_rank + filter.rank() - 1);

  const Shape batch = input.shape().First(batch_rank);
  const Array images = Reshape(input, Join({batch.elements()}, input.shape().From(batch_rank)));
  const Array result = Convolution(op.attributes(), {filter.rank()}, images.shape(), filter.shape())
                           .Forward(images, filter);
  return Reshape(result, Join(batch, result.shape().From(1)));
}

// A shape that an input spells, which for a two-dimensional image may be its height and width
// alone.
Shape InputSizes(const Lowering& op, ConvolutionKind kind) {
  Shape sizes = op.InputDims(0);
  for (const Dim& size : sizes) Require(size >= 0, "'input_sizes' must not be negative: ", sizes);
  if (kind.rank != 4 || sizes.rank() != 2) return sizes;

  const int64_t channel_axis = ImageLayout::Of(op.attributes(), kind.rank).channel_axis();
  return sizes.Inserted(0, op.InputOfRank(2, 4).dim(0))
      .Inserted(channel_axis, op.InputOfRank(1, 4).dim(-2));
}

void InferForward(ShapeInference& op, ConvolutionKind kind) {
  const SlidingWindow window = WindowOf(op.attributes(), kind.rank);
  const InferredShape& input = op.Input(0);
  const InferredShape& filter = op.Input(1);

  Ints result(kind.rank, input.dim(0));
  int64_t filter_axis = 0;
  for (const int64_t axis : window.layout().spatial_axes()) {
    result[axis] = window.CountPositions(axis, input.dim(axis), filter.dim(filter_axis++));
  }
  result[window.layout().channel_axis()] =
      kind.depthwise ? filter.From(-2).elements() : filter.dim(-1);
  op.SetOutput(0, result);
}

void InferInputGradient(ShapeInference& op, ConvolutionKind kind) {
  const InferredShape sizes = op.InputAsShape(0);
  op.SetOutput(0, sizes.rank() == kind.rank ? sizes : InferredShape::OfRank(kind.rank));
}

// The names of a convolution and its gradients, and the attributes that they share.
struct ConvolutionOps {
  const char* forward;
  const char* input_gradient;
  const char* filter_gradient;
  ConvolutionKind kind;
  const char* input_sizes;
  const char* attributes;
};

constexpr char kPlanarAttributes[] =
    "padding: {'SAME', 'VALID', 'EXPLICIT'}, explicit_paddings: list(int) = [], "
    "data_format: {'NHWC', 'NCHW'} = 'NHWC', dilations: list(int) = [1, 1, 1, 1]";

constexpr ConvolutionOps kConvolutions[] = {
    {"Conv2D",
     "Conv2DBackpropInput",
     "Conv2DBackpropFilter",
     {4},
     "input_sizes: int32",
     kPlanarAttributes},
    {"DepthwiseConv2dNative",
     "DepthwiseConv2dNativeBackpropInput",
     "DepthwiseConv2dNativeBackpropFilter",
     {4, true},
     "input_sizes: int32",
     kPlanarAttributes},
    {"Conv3D",
     "Conv3DBackpropInputV2",
     "Conv3DBackpropFilterV2",
     {5},
     "input_sizes: Tshape",
     "padding: {'SAME', 'VALID'}, data_format: {'NDHWC', 'NCDHW'} = 'NDHWC', "
     "dilations: list(int) = [1, 1, 1, 1, 1]"},
};

OpDef& AddRelative(OpTable& table, const ConvolutionOps& ops, const char* name) {
  OpDef& def = table.Add(name)
                   .Out("output: T")
                   .Attr("T: {floating, int32}, strides: list(int)")
                   .Attr(ops.attributes);
  const bool is_plain = ops.kind.rank == 4 && !ops.kind.depthwise;
  return is_plain ? def.Attr("use_cudnn_on_gpu: bool = true") : def;
}

void AddConvolution(OpTable& table, const ConvolutionOps& ops) {
  const ConvolutionKind kind = ops.kind;

  AddRelative(table, ops, ops.forward)
      .In("input: T, filter: T")
      .Shape([kind](ShapeInference& op) { InferForward(op, kind); })
      .Lower([kind](Lowering& op) {
        const Convolution convolution(op.attributes(), kind, op.Input(0).shape(),
                                      op.Input(1).shape());
        return convolution.Forward(op.Input(0), op.Input(1));
      });

  AddRelative(table, ops, ops.input_gradient)
      .In(ops.input_sizes)
      .In("filter: T, out_backprop: T")
      .ShapeLike("input_sizes")
      .Shape([kind](ShapeInference& op) { InferInputGradient(op, kind); })
      .Lower([kind](Lowering& op) {
        const Convolution convolution(op.attributes(), kind, InputSizes(op, kind),
                                      op.Input(1).shape());
        return convolution.InputGradient(op.Input(1), op.Input(2));
      });

  AddRelative(table, ops, ops.filter_gradient)
      .In("input: T, filter_sizes: int32, out_backprop: T")
      .ShapeLike("filter_sizes")
      .Shape(ShapeFromInput(1))
      .Lower([kind](Lowering& op) {
        const Shape filter = op.InputDims(1);
        const Convolution convolution(op.attributes(), kind, op.Input(0).shape(), filter);
        return Reshape(convolution.FilterGradient(op.Input(0), op.Input(2)), filter);
      });
}

}  // namespace

void RegisterConvolutionOps(OpTable& table) {
  for (const ConvolutionOps& ops : kConvolutions) AddConvolution(table, ops);
  table.Extend("Conv3DBackpropInputV2").Attr("Tshape: index = int32");

  static constexpr ConvolutionOps kPlanar = kConvolutions[0];
  AddRelative(table, kPlanar, "Conv2DBackpropInputV2")
      .In("input: T, filter: T, out_backprop: T")
      .ShapeOnly("input")
      .Shape(SameAsInput)
      .Lower([](Lowering& op) {
        const Convolution convolution(op.attributes(), kPlanar.kind, op.Input(0).shape(),
                                      op.Input(1).shape());
        return convolution.InputGradient(op.Input(1), op.Input(2));
      });

  table.Add("Conv")
      .In("input: T, filter: T")
      .Out("output: T")
      .Attr("T: {floating, int32}, strides: list(int), padding: {'SAME', 'VALID', 'EXPLICIT'}")
      .Attr("explicit_paddings: list(int) = [], dilations: list(int) = []")
      .Attr("data_format: {'CHANNELS_FIRST', 'CHANNELS_LAST'} = 'CHANNELS_LAST'")
      .Attr("batch_dims: int = 1, groups: int = 1")
      .Lower(LowerConv);
}

}  // namespace weir::ops
