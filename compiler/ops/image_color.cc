// Colour spaces, and adjustments of hue, saturation and contrast.

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

constexpr int kSextants = 6;

// A colour by its hue in [0, 1), its greatest component, and how far below that the least lies.
struct Color {
  Array hue;
  Array value;
  Array range;
};

Arrays Components(const Lowering& op, int64_t least_rank) {
  const Array x = Widen(op.InputOfMinRank(0, least_rank));
  Require(x.dim(-1) == 3, "the images must have 3 channels, but are ", x);
  return {IndexInDim(x, -1, 0), IndexInDim(x, -1, 1), IndexInDim(x, -1, 2)};
}

Array Image(const Lowering& op, const Arrays& components) {
  return Convert(Stack(components, components[0].rank()), op.OutputDType());
}

Color FromRgb(const Arrays& rgb) {
  const Array red = rgb[0];
  const Array green = rgb[1];
  const Array blue = rgb[2];
  const Array value = Maximum(Maximum(red, green), blue);
  const Array range = value - Minimum(Minimum(red, green), blue);

  const Array sextant =
      Select(red == value, (green - blue) / range,
             Select(green == value, (blue - red) / range + 2, (red - green) / range + 4));
  const Array hue = Select(range > 0, sextant / kSextants, 0);
  return {Select(hue < 0, hue + 1, hue), value, range};
}

Arrays ToRgb(const Color& color) {
  const Array sextant = color.hue * kSextants;
  const auto component = [&](Array share) {
    return color.value - color.range * (1 - hlo::Clamp(0, share, 1));
  };
  return {component(Abs(sextant - 3) - 1), component(2 - Abs(sextant - 2)),
          component(2 - Abs(sextant - 4))};
}

Array Saturation(const Color& color) {
  return Select(color.value > 0, color.range / color.value, 0);
}

Array LowerRgbToHsv(Lowering& op) {
  const Color color = FromRgb(Components(op, 1));
  return Image(op, {color.hue, Saturation(color), color.value});
}

Array LowerHsvToRgb(Lowering& op) {
  const Arrays hsv = Components(op, 1);
  return Image(op, ToRgb({.hue = hsv[0], .value = hsv[2], .range = hsv[1] * hsv[2]}));
}

Array LowerAdjustHue(Lowering& op) {
  Color color = FromRgb(Components(op, 3));
  const Array turned = color.hue + op.InputOfRank(1, 0);
  color.hue = turned - Floor(turned);
  return Image(op, ToRgb(color));
}

Array LowerAdjustSaturation(Lowering& op) {
  Color color = FromRgb(Components(op, 3));
  color.range = hlo::Clamp(0, Saturation(color) * op.InputOfRank(1, 0), 1) * color.value;
  return Image(op, ToRgb(color));
}

Array LowerAdjustContrast(Lowering& op) {
  const Array x = Widen(op.InputOfMinRank(0, 3));
  const Ints plane = {x.rank() - 3, x.rank() - 2};
  const Array mean = KeepDims(ReduceSum(x, plane), plane) / x.shape().Pick(plane).elements();
  return Convert((x - mean) * op.InputOfRank(1, 0) + mean, op.OutputDType());
}

OpDef& AddColorOp(OpTable& table, const char* name, const char* dtypes) {
  return table.Add(name).In("images: T").Out("output: T").Attr(dtypes).Shape(SameAsInput);
}

}  // namespace

void RegisterImageColorOps(OpTable& table) {
  constexpr char kAnyFloat[] = "T: floating = float";
  constexpr char kHalfOrFloat[] = "T: {half, float} = float";
  AddColorOp(table, "RGBToHSV", kAnyFloat).Lower(LowerRgbToHsv);
  AddColorOp(table, "HSVToRGB", kAnyFloat).Lower(LowerHsvToRgb);
  AddColorOp(table, "AdjustHue", kHalfOrFloat).In("delta: float").Lower(LowerAdjustHue);
  AddColorOp(table, "AdjustSaturation", kHalfOrFloat)
      .In("scale: float")
      .Lower(LowerAdjustSaturation);
  AddColorOp(table, "AdjustContrastv2", kHalfOrFloat)
      .In("contrast_factor: float")
      .Lower(LowerAdjustContrast);
}

}  // namespace weir::ops
