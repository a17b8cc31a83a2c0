// Quantisation described by a scale and a zero point, for a whole tensor or along one axis.

#include "compiler/ops/uniform_quantization.h"

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/algorithms/quantized_product.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/sliding_window.h"
#include "runtime/kernels/text/wire_format.h"

namespace weir::ops {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr DType kDouble = DType::kFloat64;
constexpr DType kInt = DType::kInt32;
constexpr int64_t kWholeTensor = -1;

// Stands for scale * (level - zero). Both broadcast against the tensor that they describe.
struct Scheme {
  Array scale;
  Array zero;
};

// Reads the scales and zero points of a tensor of `shape` from input `first` and the next.
// `prefix` starts the names of that tensor's attributes.
Scheme InputScheme(const Lowering& op, int first, std::string_view prefix, const Shape& shape) {
  const int64_t axis = op.Attr<int64_t>(StrCat(prefix, "quantization_axis"));
  Require(axis >= kWholeTensor && axis < shape.rank(), "'", prefix, "quantization_axis' is ", axis,
          ", but the shape is ", shape);
  const Array scale = op.Input(first);
  const Array zero = op.Input(first + 1);
  const Shape expected = axis == kWholeTensor ? Shape() : Shape{shape[axis]};
  Require(scale.shape() == expected && zero.shape() == expected, "'", prefix, "scales' and '",
          prefix, "zero_points' must have shape ", expected, ", but are ", scale, " and ", zero);
  Check(scale > 0, StrCat("'", prefix, "scales' must be positive"));
  if (axis == kWholeTensor) return {scale, zero};

  const Shape line = Shape::Filled(shape.rank(), 1).With(axis, shape[axis]);
  return {Reshape(scale, line), Reshape(zero, line)};
}

Array Centred(Array levels, const Scheme& scheme) { return Convert(levels, kInt) - scheme.zero; }

// Limits levels to the output's range, and gives them its dtype.
Array AsOutput(const Lowering& op, std::string_view prefix, Array levels) {
  const Array least = ScalarLike(levels, op.Attr<int64_t>(StrCat(prefix, "quantization_min_val")));
  const Array greatest =
      ScalarLike(levels, op.Attr<int64_t>(StrCat(prefix, "quantization_max_val")));
  return Convert(hlo::Clamp(least, levels, greatest), op.OutputDType());
}

Array Levels(Array x, Array per_unit) { return Convert(Floor(x * per_unit + 0.5), kInt); }

// x * factor as integer hardware has it: the positive float64 `factor` is cut to 31 bits, and
// halves round upwards.
Array Rescaled(Array x, Array factor) {
  constexpr int kFractionBits = 52;
  constexpr int kDroppedBits = kFractionBits - 30;
  constexpr int kExponentOfWholeMultiplier = 1023 + 30;
  constexpr int kLongestShift = 62;
  constexpr int64_t kLeadingBit = int64_t{1} << kFractionBits;

  const Array bits =
      Bitcast(Minimum(factor, 0x1.fffffffcp29), DType::kInt64) + (1 << (kDroppedBits - 1));
  const Array multiplier = ((bits & (kLeadingBit - 1)) | kLeadingBit) >> kDroppedBits;
  const Array shift = kExponentOfWholeMultiplier - (bits >> kFractionBits);
  const Array product = (Convert(x, DType::kInt64) * multiplier + (1 << (shift - 1))) >> shift;
  const Array bounded =
      hlo::Clamp(std::numeric_limits<int32_t>::min(), product, std::numeric_limits<int32_t>::max());
  return Convert(Select(shift > kLongestShift, 0, bounded), kInt);
}

// The distance of `levels` from zero, in steps of `to`.
Array InStepsOf(const Scheme& to, Array levels, const Scheme& from) {
  return Rescaled(Centred(levels, from), Convert(from.scale, kDouble) / Convert(to.scale, kDouble));
}

Array LowerQuantize(Lowering& op) {
  const Scheme scheme = InputScheme(op, 1, "", op.Input(0).shape());
  return AsOutput(op, "", Levels(op.Input(0), 1 / scheme.scale) + scheme.zero);
}

Array LowerDequantize(Lowering& op) {
  const Scheme scheme = InputScheme(op, 1, "", op.Input(0).shape());
  return Convert(Centred(op.Input(0), scheme), kFloat) * scheme.scale;
}

Array LowerRequantize(Lowering& op) {
  const Array x = op.Input(0);
  const Scheme output = InputScheme(op, 3, "output_", x.shape());
  return AsOutput(op, "output_",
                  InStepsOf(output, x, InputScheme(op, 1, "input_", x.shape())) + output.zero);
}

Array LowerAdd(Lowering& op) {
  const Array lhs = op.Input(0);
  const Array rhs = op.Input(1);
  const Scheme output = InputScheme(op, 6, "output_", BroadcastShapes(lhs.shape(), rhs.shape()));
  return AsOutput(op, "output_",
                  InStepsOf(output, lhs, InputScheme(op, 2, "lhs_", lhs.shape())) +
                      InStepsOf(output, rhs, InputScheme(op, 4, "rhs_", rhs.shape())) +
                      output.zero);
}

Array LowerClip(Lowering& op) {
  const Array x = op.Input(0);
  const Shape shape = InputScheme(op, 3, "", x.shape()).scale.shape();
  return Minimum(Maximum(x, Reshape(op.Input(1), shape)), Reshape(op.Input(2), shape));
}

// A product, and the axes that the quantisation must know.
struct Contraction {
  Array (*multiply)(const Lowering& op, const hlo::Levels& lhs, const hlo::Levels& rhs);
  hlo::ConvolutionAxes (*axes)(const Lowering& op);
};

hlo::ConvolutionAxes AxesOfDot(const Lowering& /*op*/) {
  return hlo::ConvolutionAxes::ChannelsLast(0);
}

Array Dot(const Lowering& op, const hlo::Levels& lhs, const hlo::Levels& rhs) {
  const Shape left = op.Input(0).shape();
  const Shape right = op.Input(1).shape();
  Require(left.rank() == 2 && right.rank() == 2 && left[1] == right[0], "cannot multiply ", left,
          " by ", right);
  return QuantizedDot(lhs, rhs, {.lhs_contracting = {1}, .rhs_contracting = {0}});
}

// `dimension_numbers` is a protocol buffer whose fields follow ConvolutionAxes. Without it, the
// layouts are NCHW and OIHW.
hlo::ConvolutionAxes AxesOfConvolution(const Lowering& op) {
  const std::string& message = op.Attr<std::string>("dimension_numbers");
  if (message.empty()) {
    const Ints spatial = hlo::AxisRange(2, op.InputOfMinRank(0, 2).rank());
    return {0, 1, spatial, 1, 0, spatial, 0, 1, spatial};
  }

  constexpr int kFields = 9;
  std::vector<Ints> fields(kFields + 1);
  for (std::string_view rest = message; !rest.empty();) {
    auto [number, type, bytes] = kernels::TakeField(rest);
    while (number <= kFields && !bytes.empty())
      fields[number].push_back(static_cast<int64_t>(kernels::TakeVarint(bytes)));
  }
  const auto single = [&](int field) { return fields[field].empty() ? 0 : fields[field].back(); };
  return {single(1), single(2), fields[3], single(4), single(5),
          fields[6], single(7), single(8), fields[9]};
}

Ints PerSpatialAxis(const Lowering& op, std::string_view name, size_t count, int64_t least) {
  const Ints& given = op.Attr<Ints>(name);
  Require(given.empty() || given.size() == count, "'", name, "' must have ", count,
          " elements, but has ", given.size());
  for (const int64_t value : given)
    Require(value >= least, "'", name, "' must be at least ", least, ", but holds ", value);
  return given.empty() ? Ints(count, least) : given;
}

Array Convolve(const Lowering& op, const hlo::Levels& lhs, const hlo::Levels& rhs) {
  return QuantizedConvolution(lhs, rhs, UniformConvolutionOptions(op));
}

// Moves what varies along axis `from` of an operand to axis `to` of a product.
Array AlongProductAxis(Array values, int64_t from, int64_t to, Array product) {
  if (values.rank() == 0) return values;
  Require(values.elements() == values.dim(from),
          "weights may be quantised only along their output channels");
  return BroadcastInDim(Flatten(values), product.shape(), {to});
}

Array LowerContraction(const Lowering& op, Contraction contraction) {
  const hlo::ConvolutionAxes axes = contraction.axes(op);
  const Scheme left = InputScheme(op, 2, "lhs_", op.Input(0).shape());
  const Scheme right = InputScheme(op, 4, "rhs_", op.Input(1).shape());
  Require(left.scale.rank() == 0, "'lhs' must be quantised as a whole");

  const Array sums = contraction.multiply(op, {op.Input(0), left.zero}, {op.Input(1), right.zero});
  const Scheme output = InputScheme(op, 6, "output_", sums.shape());
  const Array right_scale =
      AlongProductAxis(right.scale, axes.kernel_output_feature, axes.output_feature, sums);
  const Array factor =
      Convert(left.scale, kDouble) * Convert(right_scale, kDouble) / Convert(output.scale, kDouble);
  return AsOutput(op, "output_", Rescaled(sums, factor) + output.zero);
}

// Quantises each example of the float `lhs` to 8 bits by its own range.
Array LowerHybridContraction(const Lowering& op, Contraction contraction) {
  const hlo::ConvolutionAxes axes = contraction.axes(op);
  const Array x = op.Input(0);
  const auto [levels, scale] =
      QuantizeExamples(x, hlo::OtherAxes({axes.input_batch}, x.rank()), /*symmetric=*/false);

  const Scheme right = InputScheme(op, 2, "rhs_", op.Input(1).shape());
  const Array sums = contraction.multiply(op, levels, {op.Input(1), right.zero});
  return Convert(sums, kFloat) *
         (AlongProductAxis(scale, axes.input_batch, axes.output_batch, sums) *
          AlongProductAxis(right.scale, axes.kernel_output_feature, axes.output_feature, sums));
}

// Declares the next two inputs and the attributes that describe the quantisation of one tensor.
OpDef& WithScheme(OpDef& def, std::string_view prefix) {
  return def.In(StrCat(prefix, "scales: float, ", prefix, "zero_points: int32"))
      .Attr(StrCat(prefix, "quantization_axis: int = -1"))
      .Attr(StrCat(prefix, "quantization_min_val: int, ", prefix, "quantization_max_val: int"));
}

OpDef& WithBinarySchemes(OpDef& def) {
  return WithScheme(WithScheme(WithScheme(def, "lhs_"), "rhs_"), "output_");
}

void AddContraction(OpTable& table, const std::string& name, Contraction contraction,
                    const char* attributes) {
  OpDef& whole =
      WithBinarySchemes(table.Add(name).In("lhs: Tin, rhs: Tin"))
          .Attr("Tin: {qint8}, Tout: {qint32}")
          .Lower([contraction](Lowering& op) { return LowerContraction(op, contraction); });
  OpDef& hybrid =
      WithScheme(table.Add(name + "Hybrid").In("lhs: Tlhs, rhs: Trhs"), "rhs_")
          .Attr("Tlhs: {float}, Trhs: {qint8}, Tout: {float}")
          .Lower([contraction](Lowering& op) { return LowerHybridContraction(op, contraction); });
  for (OpDef* def : {&whole, &hybrid}) {
    def->Out("output: Tout");
    if (attributes != nullptr) def->Attr(attributes);
  }
}

}  // namespace

hlo::ConvolutionOptions UniformConvolutionOptions(const Lowering& op) {
  const Array lhs = op.Input(0);
  const Array rhs = op.Input(1);
  hlo::ConvolutionOptions options = {.axes = AxesOfConvolution(op),
                                     .feature_groups = op.Attr<int64_t>("feature_group_count"),
                                     .batch_groups = op.Attr<int64_t>("batch_group_count")};
  const size_t count = options.axes.input_spatial.size();
  Require(options.axes.kernel_spatial.size() == count, "'dimension_numbers' is inconsistent");
  options.strides = PerSpatialAxis(op, "window_strides", count, 1);
  options.lhs_dilations = PerSpatialAxis(op, "lhs_dilation", count, 1);
  options.rhs_dilations = PerSpatialAxis(op, "rhs_dilation", count, 1);

  const Ints paddings = PerSpatialAxis(op, "explicit_padding", 2 * count, 0);
  for (size_t i = 0; i < count; ++i) {
    Dim low = paddings[2 * i];
    Dim high = paddings[2 * i + 1];
    if (op.Attr<std::string>("padding") == "SAME") {
      const Dim extent =
          (lhs.dim(options.axes.input_spatial[i]) - 1) * options.lhs_dilations[i] + 1;
      const Dim span = (rhs.dim(options.axes.kernel_spatial[i]) - 1) * options.rhs_dilations[i] + 1;
      const Placement place = PlaceToKeepSize(extent, span, options.strides[i]);
      low = place.low_padding;
      high = place.high_padding;
    }
    options.padding_low.push_back(low);
    options.padding_high.push_back(high);
  }
  return options;
}

void RegisterUniformQuantizationOps(OpTable& table) {
  const auto add_conversion = [&](const char* name, const char* dtypes) -> OpDef& {
    return table.Add(name).In("input: Tin").Out("output: Tout").Attr(dtypes).Shape(SameAsInput);
  };
  WithScheme(add_conversion("UniformQuantize", "Tin: {float}, Tout: {qint8, qint32}"), "")
      .Lower(LowerQuantize);
  WithScheme(add_conversion("UniformDequantize", "Tin: {qint8, qint32}, Tout: {float}"), "")
      .Lower(LowerDequantize);
  OpDef& requantize =
      add_conversion("UniformRequantize", "Tin: {qint8, qint32}, Tout: {qint8, qint32}");
  WithScheme(WithScheme(requantize, "input_"), "output_").Lower(LowerRequantize);

  WithBinarySchemes(table.Add("UniformQuantizedAdd").In("lhs: T, rhs: T"))
      .Out("output: T")
      .Attr("T: {qint32}")
      .Lower(LowerAdd);
  WithScheme(table.Add("UniformQuantizedClipByValue").In("operand: T, min: T, max: T"), "")
      .Out("output: T")
      .Attr("T: {qint32}")
      .Shape(SameAsInput)
      .Lower(LowerClip);

  AddContraction(table, "UniformQuantizedDot", {Dot, AxesOfDot}, nullptr);
  AddContraction(table, "UniformQuantizedConvolution", {Convolve, AxesOfConvolution},
                 "window_strides: list(int) = [], padding: {'SAME', 'VALID', 'EXPLICIT'}, "
                 "explicit_padding: list(int) = [], lhs_dilation: list(int) = [], "
                 "rhs_dilation: list(int) = [], batch_group_count: int = 1, "
                 "feature_group_count: int = 1, dimension_numbers: string = ''");
}

}  // namespace weir::ops
