// Maximum and average pooling, their gradients, and grey-scale dilation.

#include <limits>
#include <string>
#include <utility>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/sliding_window.h"

namespace weir::ops {
namespace {

// A pool's window, placed on an input of some shape.
class Pool {
 public:
  Pool(const Attributes& attributes, const Shape& input, Ints sizes, Ints strides)
      : sliding_(attributes, std::ssize(sizes), strides), input_(input) {
    Require(input.rank() == std::ssize(sizes), "'ksize' has ", sizes.size(),
            " elements, but the input's shape is ", input);
    Require(input.rank() > 2, "the input must have spatial axes, but its shape is ", input);
    Require(sizes[0] == 1 && strides[0] == 1, "pooling along the batch is not supported");
    for (int64_t axis = 0; axis < input.rank(); ++axis) {
      const Placement place = sliding_.Place(axis, input[axis], sizes[axis]);
      window_.padding_low.push_back(place.low_padding);
      window_.padding_high.push_back(place.high_padding);
      output_.push_back(place.positions);
    }
    window_.sizes = std::move(sizes);
    window_.strides = std::move(strides);
  }

  Array Maximum(Array x) const {
    if (output_.elements() == 0) return x.builder().Zeros(x.dtype(), output_);
    return ReduceWindow(Centred(x), x.builder().Lowest(x.dtype()), window_, hlo::Maximum);
  }

  Array Average(Array x) const {
    if (output_.elements() == 0) return x.builder().Zeros(x.dtype(), output_);
    const Array sums = ReduceWindow(Widen(Centred(x)), 0, window_, hlo::Add);
    return Convert(DividedByCounts(sums), x.dtype());
  }

  // The row-major position of each window's first maximum, within its image.
  Array ArgMaximum(Array x) const {
    constexpr int64_t kNowhere = std::numeric_limits<int64_t>::max();
    sliding_.RequireSpatial();
    Require(window_.sizes[sliding_.layout().channel_axis()] == 1,
            "the window must be one channel deep");

    const Shape image = input_.With(0, 1);
    const Array positions = Reshape(x.builder().Iota(DType::kInt64, {image.elements()}, 0), image);
    const Array patches = sliding_.Patches(x, window_.sizes, x.builder().Lowest(x.dtype()));
    const Ints taps = hlo::AxisRange(x.rank(), patches.rank());
    const Array is_maximum =
        (patches == KeepDims(ReduceMax(patches, taps), taps)) | (patches != patches);
    return ReduceMin(
        Select(is_maximum, sliding_.Patches(positions, window_.sizes, kNowhere), kNowhere), taps);
  }

  Array MaximumGradient(Array x, Array gradient) const {
    if (IsEmpty(gradient)) return x.builder().Zeros(gradient.dtype(), input_);
    return SelectAndScatter(
        x, gradient, 0, window_, [](Array a, Array b) { return a >= b; }, hlo::Add);
  }

  // Spreads the gradient out by the strides, and sums the windows that cover each element.
  Array AverageGradient(Array gradient) const {
    if (IsEmpty(gradient)) return gradient.builder().Zeros(gradient.dtype(), input_);

    Shape low;
    Shape high;
    Ints gaps;
    for (int64_t axis = 0; axis < input_.rank(); ++axis) {
      const Dim reach = (output_[axis] - 1) * window_.strides[axis] + 1;
      low.push_back(window_.sizes[axis] - 1 - window_.padding_low[axis]);
      high.push_back(input_[axis] + window_.padding_low[axis] - reach);
      gaps.push_back(window_.strides[axis] - 1);
    }
    const Array spread = Pad(DividedByCounts(Widen(gradient)), 0, low, high, gaps);
    return Convert(ReduceWindow(spread, 0, {.sizes = window_.sizes}, hlo::Add), gradient.dtype());
  }

 private:
  Array Centred(Array x) const {
    Shape taps;
    for (const int64_t axis : sliding_.layout().spatial_axes()) taps.push_back(window_.sizes[axis]);
    return sliding_.CentreVolume(x, taps);
  }

  // Also checks the gradient's shape.
  bool IsEmpty(Array gradient) const {
    Require(gradient.shape() == output_, "the gradient must have the shape of the pool's result, ",
            output_, ", but is ", gradient);
    return gradient.elements() == 0;
  }

  // Padding does not count towards an average.
  Array DividedByCounts(Array sums) const {
    Array counts = ScalarLike(sums, 1);
    for (int64_t axis = 0; axis < input_.rank(); ++axis) {
      const int64_t size = window_.sizes[axis];
      if (KnownEqual(window_.padding_low[axis], 0) && KnownEqual(window_.padding_high[axis], 0)) {
        if (size != 1) counts = counts * size;
        continue;
      }
      const Shape line = Shape::Filled(input_.rank(), 1).With(axis, output_[axis]);
      const Array start = sums.builder().Iota(DType::kInt32, line, axis) * window_.strides[axis] -
                          window_.padding_low[axis];
      counts = counts *
               Convert(Minimum(start + size, input_[axis]) - hlo::Maximum(start, 0), sums.dtype());
    }
    return sums / counts;
  }

  SlidingWindow sliding_;
  Shape input_;
  Shape output_;
  hlo::Window window_;
};

// The V2 ops take the window as their last two inputs.
Pool PoolOf(const Lowering& op, const Shape& input) {
  if (!op.name().ends_with("V2")) {
    return {op.attributes(), input, op.Attr<Ints>("ksize"), op.Attr<Ints>("strides")};
  }
  const auto count = static_cast<int>(op.inputs().size());
  return {op.attributes(), input, op.InputInts(count - 2), op.InputInts(count - 1)};
}

void InferPool(ShapeInference& op) {
  const Ints& sizes = op.Attr<Ints>("ksize");
  const SlidingWindow window(op.attributes(), std::ssize(sizes), op.Attr<Ints>("strides"));
  Ints result;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    result.push_back(window.CountPositions(axis, op.Input(0).dim(axis), sizes[axis]));
  }
  op.SetAllOutputs(result);
}

Array LowerMaxPool(Lowering& op) { return PoolOf(op, op.Input(0).shape()).Maximum(op.Input(0)); }

Array LowerAvgPool(Lowering& op) { return PoolOf(op, op.Input(0).shape()).Average(op.Input(0)); }

Array LowerMaxPoolGrad(Lowering& op) {
  const Array gradient = op.Input(2);
  return PoolOf(op, op.Input(0).shape())
      .MaximumGradient(Convert(op.Input(0), gradient.dtype()), gradient);
}

Array LowerAvgPoolGrad(Lowering& op) {
  return PoolOf(op, op.InputDims(0)).AverageGradient(op.Input(1));
}

Array LowerMaxPoolGradGrad(Lowering& op) {
  const Array x = op.Input(0);
  const Array gradient = op.Input(2);
  Require(gradient.shape() == x.shape(), "'grad' must have the shape of ", x, ", but is ",
          gradient);
  const Array images = Reshape(gradient, {x.dim(0), x.shape().From(1).elements()});
  return Take(images, PoolOf(op, x.shape()).ArgMaximum(x), 1, /*batch_dims=*/1);
}

// The row-major position at which each image of `x` starts, to broadcast against a pool's result.
Array ImageStarts(Array x) {
  return x.builder().Iota(DType::kInt64, {x.dim(0), 1, 1, 1}, 0) * x.shape().From(1).elements();
}

Arrays LowerMaxPoolWithArgmax(Lowering& op) {
  const Array x = op.InputOfRank(0, 4);
  const Pool pool = PoolOf(op, x.shape());
  Array positions = pool.ArgMaximum(x);
  if (op.Attr<bool>("include_batch_in_index")) positions = positions + ImageStarts(x);
  return {pool.Maximum(x), Convert(positions, op.OutputDType(1))};
}

Array LowerMaxPoolGradWithArgmax(Lowering& op) {
  const Array x = op.InputOfRank(0, 4);
  const Array gradient = op.InputOfRank(1, 4);
  Array positions = Convert(op.Input(2), DType::kInt64);
  Require(positions.shape() == gradient.shape(),
          "'argmax' and 'grad' must have one shape, but are ", positions, " and ", gradient);
  if (!op.Attr<bool>("include_batch_in_index")) positions = positions + ImageStarts(x);
  Check((positions >= 0) & (positions < x.elements()), "'argmax' is out of range");

  const hlo::ScatterAxes axes = {
      .inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}, .index_vector_dim = 1};
  const Array zeros = op.builder().Zeros(x.dtype(), {x.elements()});
  return Reshape(Scatter(zeros, Flatten(positions), Flatten(gradient), axes, hlo::Add), x.shape());
}

Array LowerDilation2D(Lowering& op) {
  const Array x = op.InputOfRank(0, 4);
  const Array filter = op.InputOfRank(1, 3);
  Require(x.dim(3) == filter.dim(2), "the input ", x, " and the filter ", filter,
          " must have the same depth");
  const SlidingWindow window(op.attributes(), 4, op.Attr<Ints>("strides"), op.Attr<Ints>("rates"));
  window.RequireSpatial();

  const Ints sizes = {1, filter.dim(0).value(), filter.dim(1).value(), 1};
  const Array is_inside =
      window.Patches(op.builder().Full(DType::kInt8, x.shape(), 1), sizes, 0) != 0;
  const Array sums = window.Patches(x, sizes, 0) + MoveAxis(filter, 2, 0);
  const Array lowest = IsFloat(x.dtype()) ? ScalarLike(x, -hlo::LargestFinite(x.dtype()))
                                          : op.builder().Lowest(x.dtype());
  return ReduceMax(Select(is_inside, sums, lowest), {4, 5});
}

constexpr char kWindow[] = "ksize: list(int) >= 4, strides: list(int) >= 4";
constexpr char kPadding[] = "padding: {'SAME', 'VALID'}";
constexpr char kAnyPadding[] =
    "padding: {'SAME', 'VALID', 'EXPLICIT'}, explicit_paddings: list(int) = []";
constexpr char kPlanar[] = "data_format: {'NHWC', 'NCHW', 'NCHW_VECT_C'} = 'NHWC'";
constexpr char kVolumetric[] = "data_format: {'NDHWC', 'NCDHW'} = 'NDHWC'";
constexpr char kMaximumAndGradient[] = "orig_input: T, orig_output: T, grad: T";

OpDef& AddPool(OpTable& table, const char* name, const char* attributes,
               const char* padding = kPadding) {
  return table.Add(name)
      .Out("output: T")
      .Attr("T: real = float")
      .Attr(kWindow)
      .Attr(padding)
      .Attr(attributes);
}

OpDef& AddPoolV2(OpTable& table, const char* name, const char* inputs) {
  return table.Add(name)
      .In(inputs)
      .In("ksize: int32, strides: int32")
      .Out("output: T")
      .Attr("T: real = float")
      .Attr(kPadding)
      .Attr(kPlanar)
      .ShapeLike("ksize, strides");
}

}  // namespace

void RegisterPoolingOps(OpTable& table) {
  AddPool(table, "MaxPool", kPlanar, kAnyPadding)
      .In("input: T")
      .Shape(InferPool)
      .Lower(LowerMaxPool);
  AddPool(table, "MaxPool3D", kVolumetric).In("input: T").Shape(InferPool).Lower(LowerMaxPool);
  AddPool(table, "AvgPool", kPlanar).In("value: T").Shape(InferPool).Lower(LowerAvgPool);
  AddPool(table, "AvgPool3D", kVolumetric).In("input: T").Shape(InferPool).Lower(LowerAvgPool);
  AddPoolV2(table, "MaxPoolV2", "input: T").Lower(LowerMaxPool);

  AddPool(table, "MaxPoolGrad", kPlanar, kAnyPadding)
      .In(kMaximumAndGradient)
      .Shape(SameAsInput)
      .Lower(LowerMaxPoolGrad);
  AddPoolV2(table, "MaxPoolGradV2", kMaximumAndGradient).Shape(SameAsInput).Lower(LowerMaxPoolGrad);
  AddPool(table, "MaxPool3DGrad", kVolumetric)
      .In("orig_input: TInput, orig_output: TInput, grad: T")
      .Attr("TInput: floating = float")
      .Shape(SameAsInput)
      .Lower(LowerMaxPoolGrad);
  for (const auto& [name, layout] : {std::pair<const char*, const char*>{"AvgPoolGrad", kPlanar},
                                     {"AvgPool3DGrad", kVolumetric}}) {
    AddPool(table, name, layout)
        .In("orig_input_shape: int32, grad: T")
        .ShapeLike("orig_input_shape")
        .Shape(ShapeFromInput(0))
        .Lower(LowerAvgPoolGrad);
  }

  AddPool(table, "MaxPoolGradGrad", kPlanar).In(kMaximumAndGradient).Lower(LowerMaxPoolGradGrad);
  AddPool(table, "MaxPool3DGradGrad", kVolumetric)
      .In(kMaximumAndGradient)
      .Lower(LowerMaxPoolGradGrad);
  AddPoolV2(table, "MaxPoolGradGradV2", kMaximumAndGradient).Lower(LowerMaxPoolGradGrad);

  constexpr char kArgmax[] = "Targmax: index = int64, include_batch_in_index: bool = false";
  AddPool(table, "MaxPoolWithArgmax", kArgmax)
      .In("input: T")
      .Out("argmax: Targmax")
      .Shape(InferPool)
      .Lower(LowerMaxPoolWithArgmax);
  AddPool(table, "MaxPoolGradWithArgmax", kArgmax)
      .In("input: T, grad: T, argmax: Targmax")
      .Shape(SameAsInput)
      .Lower(LowerMaxPoolGradWithArgmax);

  table.Add("Dilation2D")
      .In("input: T, filter: T")
      .Out("output: T")
      .Attr("T: real, strides: list(int) >= 4, rates: list(int) >= 4")
      .Attr(kPadding)
      .Lower(LowerDilation2D);
}

}  // namespace weir::ops
