// Quantisation described by the range of floats that the levels span, real or simulated.
//
// The arithmetic follows TensorFlow's order, since a rounding error can move a value by a level.

#include <cmath>
#include <string>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr int64_t kWholeTensor = -1;

// The least and the greatest quantised value.
struct Levels {
  static Levels Of(int64_t bits, bool is_signed, bool narrow) {
    const double count = std::ldexp(1.0, static_cast<int>(bits));
    const double least = is_signed ? -count / 2 : 0;
    return {least + (narrow ? 1 : 0), least + count - 1};
  }
  static Levels Of(DType storage, bool narrow = false) {
    return Of(8 * SizeOf(storage), IsSignedInteger(storage), narrow);
  }

  double steps() const { return greatest - least; }

  double least;
  double greatest;
};

// Bounds that broadcast against the tensor that they describe.
struct Range {
  Array min;
  Array max;
};

// Reads the bounds from input `first` and the next: one pair, or one for each index along `axis`.
Range InputRange(const Lowering& op, int first, Array x, int64_t axis) {
  Require(axis >= kWholeTensor && axis < x.rank(), "'axis' is ", axis, ", but the input is ", x);
  const Shape shape =
      axis == kWholeTensor ? Shape() : Shape::Filled(x.rank(), 1).With(axis, x.dim(axis));
  const auto read = [&](Array bound) {
    Require(bound.rank() <= 1 && bound.elements() == shape.elements(),
            "each bound of the range must have ", shape.elements(), " elements, but one is ",
            bound);
    return Reshape(bound, shape);
  };
  return {read(op.Input(first)), read(op.Input(first + 1))};
}

Ints AxesOtherThan(int64_t axis, Array x) {
  return axis == kWholeTensor ? hlo::AxisRange(0, x.rank()) : hlo::OtherAxes({axis}, x.rank());
}

// The grid of a fake quantisation, nudged so that 0 is on it.
struct NudgedGrid {
  NudgedGrid(const Lowering& op, const Range& range)
      : is_empty((range.min == 0) & (range.max == 0)) {
    const int64_t bits = op.Attr<int64_t>("num_bits");
    Require(bits >= 2 && bits <= 16, "'num_bits' must be in [2, 16], but is ", bits);
    const Levels levels = Levels::Of(bits, /*is_signed=*/false, op.Attr<bool>("narrow_range"));

    step = (range.max - range.min) / levels.steps();
    per_unit = levels.steps() / (range.max - range.min);
    const Array zero =
        RoundHalfAway(hlo::Clamp(levels.least, levels.least - range.min / step, levels.greatest));
    min = (levels.least - zero) * step;
    max = (levels.greatest - zero) * step;
  }

  Array is_empty;
  Array step;
  Array per_unit;
  Array min;
  Array max;
};

int64_t FakeQuantAxis(const Lowering& op, Array x) {
  if (op.name().find("PerChannel") == std::string::npos) return kWholeTensor;
  Require(x.rank() > 0, "the input must have channels, but is a scalar");
  return x.rank() - 1;
}

// The range is in the attributes, or in the inputs that follow `input`.
NudgedGrid FakeQuantGrid(const Lowering& op, int input) {
  const Array x = op.Input(input);
  if (!op.attributes().Has("min")) return {op, InputRange(op, input + 1, x, FakeQuantAxis(op, x))};

  const float min = op.Attr<float>("min");
  const float max = op.Attr<float>("max");
  Require(min < max, "'min' must be less than 'max', but they are ", min, " and ", max);
  return {op, {ScalarLike(x, min), ScalarLike(x, max)}};
}

Array LowerFakeQuant(Lowering& op) {
  const NudgedGrid grid = FakeQuantGrid(op, 0);
  const Array offset = hlo::Clamp(grid.min, op.Input(0), grid.max) - grid.min;
  const Array level =
      op.name() == "FakeQuantWithMinMaxVars" ? offset / grid.step : offset * grid.per_unit;
  const Array zero = Floor(-grid.min * grid.per_unit + 0.5);
  return Select(grid.is_empty, 0, Floor(level - zero + 0.5) * grid.step);
}

Arrays LowerFakeQuantGradient(Lowering& op) {
  const Array gradient = op.Input(0);
  const Array x = op.Input(1);
  Require(gradient.shape() == x.shape(), "'gradients' must have the shape of ", x, ", but is ",
          gradient);

  const NudgedGrid grid = FakeQuantGrid(op, 1);
  const auto where = [&](Array condition) { return gradient * Convert(condition, kFloat); };
  const Array through = where(grid.is_empty | ((x >= grid.min) & (x <= grid.max)));
  if (op.num_outputs() == 1) return {through};

  const Ints axes = AxesOtherThan(FakeQuantAxis(op, x), x);
  return {through, ReduceSum(where(x < grid.min), axes), ReduceSum(where(x > grid.max), axes)};
}

// The greatest factor that keeps `bound` within `level`, if they lie on the same side of 0.
Array FactorReaching(double level, Array bound) {
  return Select(level * bound > 0, level / bound, hlo::LargestFinite(bound.dtype()));
}

Array LowerQuantizeAndDequantize(Lowering& op) {
  const Array x = op.Input(0);
  const bool has_bits_input = op.inputs().size() > 3;
  const bool is_signed = op.Attr<bool>("signed_input");
  const int64_t bits = has_bits_input ? op.InputInt(3) : op.Attr<int64_t>("num_bits");
  Require(bits > 0 && bits < (is_signed ? 62 : 63), "'num_bits' is out of range: ", bits);
  const Levels levels = Levels::Of(bits, is_signed, is_signed && op.Attr<bool>("narrow_range"));

  const int64_t axis = op.Attr<int64_t>("axis");
  const bool is_given = op.Attr<bool>("range_given");
  Range range;
  if (is_given) {
    range = InputRange(op, 1, x, axis);
    Check(range.min <= range.max, "'input_min' must not exceed 'input_max'");
  } else {
    Require(axis >= kWholeTensor && axis < x.rank(), "'axis' is ", axis, ", but the input is ", x);
    const Ints axes = AxesOtherThan(axis, x);
    range = {KeepDims(ReduceMin(x, axes), axes), KeepDims(ReduceMax(x, axes), axes)};
  }

  // The side that binds keeps its bound, and the other moves to fit the levels.
  const Array min_binds =
      FactorReaching(levels.least, range.min) < FactorReaching(levels.greatest, range.max);
  const Array factor =
      Minimum(FactorReaching(levels.least, range.min), FactorReaching(levels.greatest, range.max));
  const Array step = Select(min_binds, range.min / levels.least, range.max / levels.greatest);
  const Array low = Select(min_binds, range.min, step * levels.least);
  const Array high = Select(min_binds, step * levels.greatest, range.max);

  const Array level = (is_given ? Maximum(Minimum(x, high), low) : x) * factor;
  const bool rounds_up = !has_bits_input && op.Attr<std::string>("round_mode") == "HALF_UP";
  return (rounds_up ? Floor(level + 0.5) : RoundHalfEven(level)) * step;
}

// The range of QuantizeV2 includes 0 and is not too narrow.
Range UsableRange(const Lowering& op, const Range& given) {
  Check(given.min <= given.max, "'min_range' must not exceed 'max_range'");
  const Array least_width =
      Maximum(Maximum(Abs(given.min), Abs(given.max)), 1) * op.Attr<float>("ensure_minimum_range");
  const Array min = Minimum(given.min, 0);
  return {min, Maximum(Maximum(given.max, min + least_width), 0)};
}

Arrays LowerQuantize(Lowering& op) {
  const Array x = op.Input(0);
  const DType storage = op.OutputDType();
  const std::string& mode = op.Attr<std::string>("mode");
  const int64_t axis = op.Attr<int64_t>("axis");
  const Levels levels = Levels::Of(storage, mode == "SCALED" && op.Attr<bool>("narrow_range"));
  Range range = UsableRange(op, InputRange(op, 1, x, axis));

  Array level;
  if (mode == "SCALED") {
    const Array factor = Minimum(FactorReaching(levels.least, range.min),
                                 FactorReaching(levels.greatest, range.max));
    range = {levels.least / factor, levels.greatest / factor};
    const Array scaled = hlo::Clamp(range.min, x, range.max) * factor;
    level = op.Attr<std::string>("round_mode") == "HALF_TO_EVEN" ? RoundHalfEven(scaled)
                                                                 : RoundHalfAway(scaled);
  } else if (const Array factor = levels.steps() / (range.max - range.min); mode == "MIN_FIRST") {
    level = RoundHalfAway(x * factor) - (RoundHalfAway(range.min * factor) - levels.least);
  } else {
    level =
        RoundHalfAway((hlo::Clamp(range.min, x, range.max) - range.min) * factor + levels.least);
  }

  const auto as_output = [&](Array bound) { return axis == kWholeTensor ? bound : Flatten(bound); };
  return {Convert(hlo::Clamp(levels.least, level, levels.greatest), storage), as_output(range.min),
          as_output(range.max)};
}

Array LowerDequantize(Lowering& op) {
  const Array level = Convert(op.Input(0), kFloat);
  const std::string& mode = op.Attr<std::string>("mode");
  const Range range = InputRange(op, 1, level, op.Attr<int64_t>("axis"));
  const DType storage = op.Input(0).dtype();
  const Levels levels = Levels::Of(storage, mode == "SCALED" && op.Attr<bool>("narrow_range"));

  if (mode == "SCALED") {
    Array step = range.max / levels.greatest;
    if (IsSignedInteger(storage)) step = Maximum(step, range.min / levels.least);
    return Convert(level * step, op.OutputDType());
  }
  const Array step = (range.max - range.min) / levels.steps();
  const Array origin = mode == "MIN_FIRST"
                           ? Select(step == 0, range.min, RoundHalfAway(range.min / step) * step)
                           : range.min;
  return Convert((level - levels.least) * step + origin, op.OutputDType());
}

void AddFakeQuantOps(OpTable& table) {
  const auto add = [&](const std::string& name) -> OpDef& {
    return table.Add(name).Attr("num_bits: int = 8, narrow_range: bool = false");
  };
  constexpr char kBounds[] = "min: float = -6, max: float = 6";
  add("FakeQuantWithMinMaxArgs")
      .In("inputs: float")
      .Out("outputs: float")
      .Attr(kBounds)
      .Shape(SameAsInput)
      .Lower(LowerFakeQuant);
  add("FakeQuantWithMinMaxArgsGradient")
      .In("gradients: float, inputs: float")
      .Out("backprops: float")
      .Attr(kBounds)
      .Shape(SameAsInput)
      .Lower(LowerFakeQuantGradient);

  for (const std::string name : {"FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel"}) {
    add(name)
        .In("inputs: float, min: float, max: float")
        .Out("outputs: float")
        .Shape(SameAsInput)
        .Lower(LowerFakeQuant);
    add(name + "Gradient")
        .In("gradients: float, inputs: float, min: float, max: float")
        .Out("backprops_wrt_input: float, backprop_wrt_min: float, backprop_wrt_max: float")
        .Lower(LowerFakeQuantGradient);
  }
}

OpDef& AddRoundTrip(OpTable& table, const char* name) {
  return table.Add(name)
      .In("input: T, input_min: T, input_max: T")
      .Out("output: T")
      .Attr("T: floating, signed_input: bool = true, narrow_range: bool = false, axis: int = -1")
      .Shape(SameAsInput)
      .Lower(LowerQuantizeAndDequantize);
}

}  // namespace

void RegisterRangeQuantizationOps(OpTable& table) {
  AddFakeQuantOps(table);

  for (const char* name : {"QuantizeAndDequantizeV2", "QuantizeAndDequantizeV4"}) {
    AddRoundTrip(table, name)
        .Attr("num_bits: int = 8, range_given: bool = false")
        .Attr("round_mode: {'HALF_TO_EVEN', 'HALF_UP'} = 'HALF_TO_EVEN'");
  }
  AddRoundTrip(table, "QuantizeAndDequantizeV3")
      .In("num_bits: int32")
      .Attr("range_given: bool = true")
      .ShapeLike("num_bits");

  constexpr char kScheme[] =
      "T: quantized, mode: {'MIN_COMBINED', 'MIN_FIRST', 'SCALED'} = 'MIN_COMBINED', "
      "narrow_range: bool = false, axis: int = -1";
  table.Add("QuantizeV2")
      .In("input: float, min_range: float, max_range: float")
      .Out("output: T, output_min: float, output_max: float")
      .Attr(kScheme)
      .Attr("round_mode: {'HALF_AWAY_FROM_ZERO', 'HALF_TO_EVEN'} = 'HALF_AWAY_FROM_ZERO'")
      .Attr("ensure_minimum_range: float = 0.01")
      .Lower(LowerQuantize);
  table.Add("Dequantize")
      .In("input: T, min_range: float, max_range: float")
      .Out("output: dtype")
      .Attr(kScheme)
      .Attr("dtype: {bfloat16, float} = float")
      .Shape(SameAsInput)
      .Lower(LowerDequantize);
}

}  // namespace weir::ops
