// The layers of neural networks, and ops on images and sound.

#include <cmath>

#include "compiler/lite/builder/custom_op.h"
#include "compiler/lite/builder/layers.h"
#include "compiler/lite/legalize/rule.h"
#include "mlir/Dialect/Quant/Utils/FakeQuantSupport.h"

namespace weir::lite {
namespace {

using enum Kind;

bool HasChannelsFirst(const Node& n) {
  return n.attributes().Has("data_format") && n.TextAttr("data_format").starts_with("NC");
}

// The entries of an attribute for the spatial axes.
Ints Spatial(const Node& n, const Ints& values, size_t axes) {
  const size_t first = HasChannelsFirst(n) ? 2 : 1;
  OnlyIf(values.size() == axes + 2 && values[0] == 1 && values[first == 2 ? 1 : axes + 1] == 1,
         "its window moves along the batch or the channels");
  return llvm::ArrayRef(values).slice(first, axes).vec();
}

Stepping SteppingOf(const Node& n, size_t axes) {
  OnlyIf(n.TextAttr("padding") != "EXPLICIT", "TensorFlow Lite's kernel has no explicit padding");
  const bool dilates = n.attributes().Has("dilations");
  return {.strides = Spatial(n, n.IntsAttr("strides"), axes),
          .dilations = dilates ? Spatial(n, n.IntsAttr("dilations"), axes) : Ints(axes, 1),
          .same_padding = n.TextAttr("padding") == "SAME"};
}

// The size of the last axis.
int64_t ChannelsOf(Value x) {
  Require(RankOf(x) > 0, "a scalar has no channels");
  return ShapeOf(x).back();
}

// Calls `layer` on `x` with its channels last, and gives the result the node's layout.
Values WithChannelsLast(Node& n, Value x, llvm::function_ref<Value(Value)> layer) {
  if (!HasChannelsFirst(n)) return {layer(x)};
  const int64_t rank = RankOf(x);
  Require(rank >= 2, "its input has no channels");
  Ints there = Sequence(1, rank + 1);
  there.front() = 0;
  there.back() = 1;
  Ints back = Sequence(-1, rank - 1);
  back[1] = rank - 1;
  back.front() = 0;
  return {n.Transpose(layer(n.Transpose(x, there)), back)};
}

// `x`, a vector, in the place of the channels of the first input.
Value PerChannel(Node& n, Value x) {
  if (!HasChannelsFirst(n) || RankOf(n.In()) <= 2) return x;
  Sizes column = n.SizesOf(x);
  column.resize(RankOf(n.In()) - 1, 1);
  return n.Reshape(x, column);
}

Values Convolution(Node& n, size_t axes) {
  const Stepping stepping = SteppingOf(n, axes);
  return WithChannelsLast(n, n.In(), [&](Value x) { return Convolve(n, x, n.In(1), stepping); });
}

Values DepthwiseConvolution(Node& n) {
  const Stepping stepping = SteppingOf(n, 2);
  const Ints taps = FixedShapeOf(n.In(1));
  Require(taps.size() == 4, "its filter must have four axes");
  const Value filter = n.Reshape(n.In(1), Ints{taps[0], taps[1], 1, taps[2] * taps[3]});
  return WithChannelsLast(n, n.In(), [&](Value x) {
    OnlyIf(ChannelsOf(x) == taps[2], "its input's channels are not those of the filter");
    return Convolve(n, x, filter, stepping);
  });
}

Values TransposedConvolution(Node& n, size_t axes) {
  const Stepping stepping = SteppingOf(n, axes);
  const Ints taps = FixedShapeOf(n.In(1));
  OnlyIf(!HasChannelsFirst(n) && llvm::count(stepping.dilations, 1) == axes,
         "TensorFlow Lite's kernel has its channels last, and no dilation");
  OnlyIf(ShapeOf(n.In(0)) == Ints{std::ssize(taps)} && taps.size() == axes + 2 &&
             llvm::is_contained({taps[axes], kOpen}, ChannelsOf(n.Out())),
         "TensorFlow Lite's kernel has no groups");
  if (axes == 3) {
    return n.As(kConv3dTranspose, {n.Indices(0), n.In(1), n.In(2)}, stepping.ToSettings());
  }
  return n.As(kTransposeConv,
              {n.Indices(0), n.Transpose(n.In(1), {2, 0, 1, 3}), n.In(2), n.NoValue()},
              stepping.ToSettings(/*with_dilations=*/false));
}

Values Pool(Node& n, Kind kind) {
  llvm::SmallVector<Setting> settings = SteppingOf(n, 2).ToSettings(/*with_dilations=*/false);
  const Ints window = Spatial(n, n.IntsAttr("ksize"), 2);
  settings.append({{"filter_height", window[0]}, {"filter_width", window[1]}});
  const Type type = HasChannelsFirst(n) ? WithShape(n.Out(), Pick(ShapeOf(n.Out()), {0, 2, 3, 1}))
                                        : n.Out().getType();
  return WithChannelsLast(n, n.In(), [&](Value x) { return n.Op(kind, type, x, settings); });
}

// With constant statistics it is a scale and a shift, which later fold into the layer before.
Values BatchNorm(Node& n) {
  const auto extras = n.op()->getResults().drop_front();
  OnlyIf(!n.BoolAttr("is_training") && llvm::all_of(n.inputs().drop_front(), IsKnown) &&
             llvm::all_of(extras, [](Value extra) { return extra.use_empty(); }),
         "its statistics are not constants");
  const auto numbers = [&](unsigned index) { return KnownValue(n.In(index)).value().ToDoubles(); };
  std::vector<double> scales = numbers(1);
  std::vector<double> shifts = numbers(2);
  const std::vector<double> means = numbers(3);
  const std::vector<double> variances = numbers(4);
  Require(llvm::all_equal({scales.size(), shifts.size(), means.size(), variances.size()}),
          "its statistics differ in length");
  for (auto [scale, shift, mean, variance] : llvm::zip(scales, shifts, means, variances)) {
    scale /= std::sqrt(variance + n.FloatAttr("epsilon"));
    shift -= mean * scale;
  }

  const auto constant = [&](const std::vector<double>& values) {
    return PerChannel(
        n, n.Constant(Tensor::FromDoubles(DType::kFloat32, {std::ssize(values)}, values)));
  };
  const Value scaled = n.Binary(kMul, n.Cast(n.In(), DType::kFloat32), constant(scales));
  Values results(n.op()->getNumResults());
  results[0] = n.Cast(n.Binary(kAdd, scaled, constant(shifts)), DTypeOf(n.Out()));
  return results;
}

Values Product(Node& n, std::string_view swap_a, std::string_view swap_b) {
  const DType dtype = DTypeOf(n.Out());
  OnlyIf(!IsComplex(dtype), "TensorFlow Lite has no product of complex matrices");
  return {MatrixProduct(n, n.Cast(n.In(0), dtype), n.Cast(n.In(1), dtype), n.BoolAttr(swap_a),
                        n.BoolAttr(swap_b))};
}

Values LocalResponse(Node& n) {
  return n.As(kLocalResponseNormalization, n.In(),
              {{"radius", n.IntAttr("depth_radius")},
               {"bias", n.FloatAttr("bias")},
               {"alpha", n.FloatAttr("alpha")},
               {"beta", n.FloatAttr("beta")}});
}

Values Resize(Node& n, Kind kind, Value image) {
  return n.As(kind, {image, n.In(1)},
              {{"align_corners", n.BoolAttr("align_corners")},
               {"half_pixel_centers", n.BoolAttr("half_pixel_centers")}});
}

// It computes in float32 whatever it is given.
Values ResizeBilinear(Node& n) {
  return Resize(n, kResizeBilinear, n.Cast(n.In(), DType::kFloat32));
}

// The kernels always pad their results, and give the count last.
Values SuppressBoxes(Node& n) {
  constexpr size_t kThresholds = 5;
  const bool is_soft = n.inputs().size() > kThresholds;
  Values operands(n.inputs());
  if (operands.size() < kThresholds) operands.push_back(n.Scalar(DType::kFloat32, -HUGE_VAL));
  const int64_t most = IsKnown(n.In(2)) ? KnownInts(n.In(2)).at(0) : kOpen;
  Require(most >= 0 || most == kOpen, "the number of boxes to keep is negative");
  llvm::SmallVector<Type> types = {n.TensorOf(DType::kInt32, {most})};
  if (is_soft) types.push_back(WithShape(n.In(1), {most}));
  types.push_back(n.TensorOf(DType::kInt32, {}));

  Values results = n.Ops(is_soft ? kNonMaxSuppressionV5 : kNonMaxSuppressionV4, types, operands);
  const bool pads =
      n.attributes().Has("pad_to_max_output_size") && n.BoolAttr("pad_to_max_output_size");
  for (Value& result : llvm::drop_end(results)) {
    if (!pads) result = n.Slice(result, {0}, {results.back()});
  }
  results.truncate(n.op()->getNumResults());
  return results;
}

// The quantiser takes its ranges from such pairs.
Values FakeQuantize(Node& n, std::optional<double> low, std::optional<double> high) {
  constexpr int kBits = 8;
  OnlyIf(low && high && *low <= 0 && *high >= 0 && *low < *high && n.IntAttr("num_bits") == kBits &&
             !n.BoolAttr("narrow_range"),
         "its range is not a constant one of int8");
  OnlyIf(std::isfinite(*high - *low), "its range is not finite");
  const Type element =
      mlir::quant::fakeQuantAttrsToType(n.location(), kBits, *low, *high, /*narrowRange=*/false,
                                        n.ops().getF32Type(), /*isSigned=*/true);
  const Type stored = llvm::cast<mlir::ShapedType>(n.Out().getType()).clone(element);
  return n.As(kDequantize,
              n.Op(kQuantize, stored, n.In(), {{"qtype", mlir::TypeAttr::get(stored)}}));
}

// LiteRT's standard resolver has these two as custom ops.
Values Audio(Node& n, llvm::StringRef code) {
  constexpr float kFrequencyLimit = 0x1p63F;
  mlir::NamedAttrList options;
  for (const auto& [name, value] : n.attributes().all()) {
    if (const auto* flag = std::get_if<bool>(&value)) {
      options.set(name, n.ops().getBoolAttr(*flag));
    } else if (const auto* real = std::get_if<float>(&value)) {
      OnlyIf(*real == std::trunc(*real) && std::abs(*real) < kFrequencyLimit,
             "TensorFlow Lite's kernel takes whole frequencies");
      options.set(name, n.ops().getI64IntegerAttr(static_cast<int64_t>(*real)));
    } else {
      options.set(name, n.ops().getI64IntegerAttr(n.IntAttr(name)));
    }
  }
  return CustomOp(n, code, n.op()->getResultTypes(), n.inputs(), EncodeCustomOptions(options));
}

}  // namespace

void AddNetworkRules(Rules& rules) {
  rules["AudioSpectrogram"] = [](Node& n) { return Audio(n, "AudioSpectrogram"); };
  rules["AvgPool"] = [](Node& n) { return Pool(n, kAveragePool2d); };
  rules["BatchMatMul"] = rules["BatchMatMulV2"] =
      rules["BatchMatMulV3"] = [](Node& n) { return Product(n, "adj_x", "adj_y"); };
  rules["BiasAdd"] = rules["BiasAddV1"] = [](Node& n) {
    return Values{n.Binary(kAdd, n.In(), PerChannel(n, n.In(1)))};
  };
  rules["Conv2D"] = [](Node& n) { return Convolution(n, 2); };
  rules["Conv2DBackpropInput"] = [](Node& n) { return TransposedConvolution(n, 2); };
  rules["Conv3D"] = [](Node& n) { return Convolution(n, 3); };
  rules["Conv3DBackpropInputV2"] = [](Node& n) { return TransposedConvolution(n, 3); };
  rules["DepthwiseConv2dNative"] = DepthwiseConvolution;
  rules["FakeQuantWithMinMaxArgs"] = [](Node& n) {
    return FakeQuantize(n, n.FloatAttr("min"), n.FloatAttr("max"));
  };
  rules["FakeQuantWithMinMaxVars"] = [](Node& n) {
    return FakeQuantize(n, KnownScalar(n.In(1)), KnownScalar(n.In(2)));
  };
  rules["FusedBatchNorm"] = rules["FusedBatchNormV2"] = rules["FusedBatchNormV3"] = BatchNorm;
  rules["LRN"] = LocalResponse;
  rules["MatMul"] = [](Node& n) { return Product(n, "transpose_a", "transpose_b"); };
  rules["MaxPool"] = [](Node& n) { return Pool(n, kMaxPool2d); };
  rules["Mfcc"] = [](Node& n) { return Audio(n, "Mfcc"); };
  for (const char* version : {"V2", "V3", "V4", "V5"}) {
    rules[StrCat("NonMaxSuppression", version)] = SuppressBoxes;
  }
  rules["ResizeBilinear"] = ResizeBilinear;
  rules["ResizeNearestNeighbor"] = [](Node& n) {
    return Resize(n, kResizeNearestNeighbor, n.In());
  };
}

}  // namespace weir::lite
