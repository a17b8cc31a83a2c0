// Convolutions, matrix products and pools.

#include <algorithm>

#include "compiler/lite/raise/rules.h"

namespace weir::lite::raise {
namespace {

using enum tfl::Kind;

constexpr DType kFloat = DType::kFloat32;
constexpr size_t kFilter = 1;

bool HasBytes(const std::optional<Scheme>& scheme) {
  return scheme && SizeOf(scheme->storage) == 1 && llvm::all_equal(scheme->zeros);
}

// A product of data and a filter. With 8-bit weights it is computed in integers, whether the data
// is quantised in the file or on each run. Any other is computed in floats.
class Product {
 public:
  // The filter's output channels lie along `channel_axis`, which counts from its end.
  Product(Node& node, size_t data, size_t bias, int64_t channel_axis)
      : node_(node), data_(data), bias_(bias), input_(node.SchemeOf(data)) {
    const std::optional<Scheme> filter = node.SchemeOf(kFilter);
    if (!filter || !HasBytes(filter)) return;
    if (filter->is_per_axis() &&
        filter->axis != channel_axis + node.DeclaredRank(kFilter).value_or(0)) {
      return;
    }
    const bool has_integer_bias =
        !node.Has(bias) || StoredDType(node.op()->getOperand(bias).getType()) == DType::kInt32;
    if (HasBytes(input_) && !input_->is_per_axis() && has_integer_bias) {
      rounding_ = node.RoundingToResult();
    }
    if (rounding_ || !input_) filter_ = filter;
  }

  bool in_floats() const { return !filter_; }
  bool has_channel_scales() const { return filter_ && filter_->is_per_axis(); }
  Value Data() { return in_floats() ? node_.Real(data_) : node_.Stored(data_); }

  // Old files declare the signed weights of a layer on floats as uint8.
  Value Filter() {
    if (!filter_) return node_.Real(kFilter);
    const bool is_misdeclared =
        !input_ && filter_->storage == DType::kUInt8 && filter_->zero() == 0;
    const Value stored = node_.Stored(kFilter);
    return is_misdeclared ? node_.Apply(DType::kInt8, "Bitcast", stored) : stored;
  }

  // Adds the bias to a product of floats, and applies the activation.
  Value Finish(Value sums) {
    return node_.Activated(node_.Has(bias_) ? node_.Apply("AddV2", {sums, node_.Real(bias_)})
                                            : sums);
  }

  // LiteRT's default kernels scale in floats, but leave some products to those in fixed point.
  void ScaleInFixedPoint(llvm::StringRef halves) {
    if (rounding_) rounding_->set("fixed_point", node_.getStringAttr(halves));
  }

  // `operands` are the data, the filter, and any that follow the scales.
  Value InIntegers(llvm::StringRef op_type, llvm::SmallVector<Value> operands,
                   mlir::NamedAttrList attributes, bool symmetric) {
    const Scheme filter = filter_.value_or(Scheme());
    const Scheme input = input_.value_or(Scheme());
    const Scheme result = rounding_ ? node_.ResultScheme().value_or(Scheme()) : Scheme();
    const Value bias = rounding_ && node_.Has(bias_) ? node_.Stored(bias_) : node_.Int(0);
    operands.insert(operands.begin() + 2, {bias, node_.Constant(Scales(input, filter, result))});
    attributes.set("filter_zero_point", node_.getI64IntegerAttr(filter.zero()));
    if (!rounding_) {
      attributes.set("symmetric", node_.getBoolAttr(symmetric));
      return Finish(node_.Apply(kFloat, op_type, operands, attributes));
    }
    attributes.set("input_zero_point", node_.getI64IntegerAttr(input.zero()));
    attributes.append(*rounding_);
    return node_.Apply(result.storage, op_type, operands, attributes);
  }

  // Takes what `Finish` or `InIntegers` gave.
  void SetResult(Value value) { return rounding_ ? node_.SetStored(value) : node_.SetReal(value); }

 private:
  // Each in the precision in which LiteRT finds it.
  Tensor Scales(const Scheme& input, const Scheme& filter, const Scheme& result) const {
    const bool is_fixed_point = rounding_ && rounding_->get("fixed_point");
    std::vector<double> scales;
    for (const float scale : filter.scales) {
      const float product = input.scale() * scale;
      const double exact =
          filter.is_per_axis() ? static_cast<double>(input.scale()) * scale : product;
      scales.push_back(is_fixed_point ? exact / result.scale() : product / result.scale());
    }
    return Tensor::Vector(scales);
  }

  Node& node_;
  size_t data_;
  size_t bias_;
  std::optional<Scheme> input_;
  // Empty if the product is computed in floats.
  std::optional<Scheme> filter_;
  // Set if the result is integers too.
  std::optional<mlir::NamedAttrList> rounding_;
};

// [1, PREFIXhSUFFIX, PREFIXwSUFFIX, 1] from the options of those names, for any `axes`.
mlir::Attribute PerAxis(Node& node, llvm::StringRef axes, llvm::StringRef prefix,
                        llvm::StringRef suffix = "") {
  Dims values = {1};
  for (const char axis : axes) {
    values.push_back(node.IntOption((prefix + llvm::Twine(axis) + suffix).str()));
  }
  values.push_back(1);
  return node.getI64ArrayAttr(values);
}

mlir::NamedAttrList Window(Node& node, llvm::StringRef axes = "hw") {
  mlir::NamedAttrList attributes =
      Attributes{{"strides", PerAxis(node, axes, "stride_")},
                 {"padding", node.getStringAttr(node.StringOption("padding"))}};
  if (tfl::BuiltinOf(node.op())->FindOption("dilation_h_factor") != nullptr) {
    attributes.set("dilations", PerAxis(node, axes, "dilation_", "_factor"));
  }
  return attributes;
}

// A filter is [outputs, height, width, inputs], and a depthwise one [1, height, width, outputs].
// The same transposition makes TensorFlow's layout of the first, and of the second as groups.
void RaiseConvolution(Node& node, bool depthwise) {
  Product product(node, 0, 2, depthwise ? -1 : -4);
  const Value x = product.Data();
  const Value filter =
      node.Transposed(product.Filter(), depthwise ? Dims{1, 2, 0, 3} : Dims{1, 2, 3, 0});
  if (!product.in_floats()) {
    const bool symmetric = !depthwise && !product.has_channel_scales();
    return product.SetResult(
        product.InIntegers("_LiteConv2D", {x, filter}, Window(node), symmetric));
  }

  const std::optional<int64_t> height = node.DeclaredSize(kFilter, 1);
  const std::optional<int64_t> width = node.DeclaredSize(kFilter, 2);
  const std::optional<int64_t> channels = node.DeclaredSize(0, 3);
  const Value sums =
      depthwise && height && width && channels
          ? node.Apply("DepthwiseConv2dNative",
                       {x, node.Reshaped(filter, {*height, *width, *channels, -1})}, Window(node))
          : node.Apply("Conv2D", {x, filter}, Window(node));
  product.SetResult(product.Finish(sums));
}

void RaiseTransposedConvolution(Node& node) {
  Product product(node, 2, 3, -4);
  const Value x = product.Data();
  if (product.in_floats()) {
    const Value filter = node.Transposed(product.Filter(), {1, 2, 0, 3});
    return product.SetResult(
        product.Finish(node.Apply(StoredDType(x.getType()), "Conv2DBackpropInput",
                                  {node.Stored(0), filter, x}, Window(node))));
  }
  if (!tfl::IsConstant(node.op()->getOperand(0).getDefiningOp()))
    product.ScaleInFixedPoint("halves_up");
  const Value filter = node.Transposed(product.Filter(), {1, 2, 3, 0});
  product.SetResult(product.InIntegers("_LiteConv2DTranspose", {x, filter, node.Stored(0)},
                                       Window(node), /*symmetric=*/false));
}

void RaiseVolumeConvolution(Node& node, bool transposed) {
  Value sums =
      transposed
          ? node.Apply(kFloat, "Conv3DBackpropInputV2",
                       {node.Stored(0), node.Real(kFilter), node.Real(2)}, Window(node, "dhw"))
          : node.Apply("Conv3D", {node.Real(0), node.Real(kFilter)}, Window(node, "dhw"));
  const size_t bias = transposed ? 3 : 2;
  if (node.Has(bias)) sums = node.Apply("AddV2", {sums, node.Real(bias)});
  node.SetActivated(sums);
}

Value MatMul(Node& node, Product& product, Value x, Value y, bool adjoint_x, bool adjoint_y) {
  const mlir::NamedAttrList attributes =
      Attributes{{"adj_x", node.getBoolAttr(adjoint_x)}, {"adj_y", node.getBoolAttr(adjoint_y)}};
  if (product.in_floats()) return product.Finish(node.Apply("BatchMatMulV2", {x, y}, attributes));
  return product.InIntegers("_LiteMatMul", {x, y}, attributes,
                            node.IntOption("asymmetric_quantize_inputs") == 0);
}

// [-1, the size of the last axis of the filter]
Value ShapeOfRows(Node& node) {
  if (const std::optional<int64_t> depth = node.DeclaredSize(kFilter, -1)) {
    return node.Ints({-1, *depth});
  }
  const Value shape = node.Apply(DType::kInt32, "Shape", node.Stored(kFilter));
  return node.Concatenated({node.Ints({-1}), node.Sliced(shape, {1}, {1})}, 0);
}

void RaiseFullyConnected(Node& node) {
  if (node.StringOption("weights_format") != "DEFAULT") {
    Unsupported("shuffled weights are not supported");
  }
  Product product(node, 0, 2, -2);
  const bool keeps_axes = node.IntOption("keep_num_dims") != 0;
  const bool is_vector = node.DeclaredRank(0) == 1;
  Value x = product.Data();
  if (!keeps_axes || is_vector) x = node.Apply("Reshape", {x, ShapeOfRows(node)});
  const Value y = MatMul(node, product, x, product.Filter(), false, true);
  product.SetResult(keeps_axes && is_vector ? node.Reshaped(y, {-1}) : y);
}

void RaiseBatchMatMul(Node& node) {
  const bool adjoint_x = node.IntOption("adj_x") != 0;
  const bool adjoint_y = node.IntOption("adj_y") != 0;
  if (!node.ResultScheme() && node.ResultDType() == DType::kInt32) {
    const auto widened = [&](size_t i) { return node.Cast(node.Stored(i), DType::kInt32); };
    return node.SetStored(node.Apply(
        "BatchMatMulV2", {widened(0), widened(1)},
        {{"adj_x", node.getBoolAttr(adjoint_x)}, {"adj_y", node.getBoolAttr(adjoint_y)}}));
  }
  Product product(node, 0, 2, adjoint_y ? -2 : -1);
  if (!tfl::IsConstant(node.op()->getOperand(kFilter).getDefiningOp()))
    product.ScaleInFixedPoint("halves_away");
  const Value x = product.Data();
  product.SetResult(MatMul(node, product, x, product.Filter(), adjoint_x, adjoint_y));
}

Value Pool(Node& node, llvm::StringRef op_type, Value x) {
  mlir::NamedAttrList attributes = Window(node);
  attributes.set("ksize", node.getI64ArrayAttr({1, node.IntOption("filter_height"),
                                                node.IntOption("filter_width"), 1}));
  return node.Apply(op_type, x, attributes);
}

void RaiseMaxPool(Node& node) {
  if (KeepsScheme(node) && node.StringOption(tfl::kActivationOption) == "NONE") {
    return node.SetStored(Pool(node, "MaxPool", node.Stored(0)));
  }
  node.SetActivated(Pool(node, "MaxPool", node.Real(0)));
}

// LiteRT averages the stored integers, and rounds halves away from 0. Halves are common here.
void RaiseAveragePool(Node& node) {
  constexpr double kJustOverOne = 1 + 0x1p-22;
  std::optional<mlir::NamedAttrList> rounding = node.RoundingToResult();
  if (!rounding || !KeepsScheme(node))
    return node.SetActivated(Pool(node, "AvgPool", node.Real(0)));
  rounding->erase("zero_point");
  const Value mean = Pool(node, "AvgPool", node.Cast(node.Stored(0), kFloat));
  node.SetStored(node.Apply(node.ResultDType(), "_LiteRound", node.With("Mul", mean, kJustOverOne),
                            *rounding));
}

void RaiseL2Pool(Node& node) {
  node.SetActivated(node.Apply("Sqrt", Pool(node, "AvgPool", node.Apply("Square", node.Real(0)))));
}

constexpr Rule kRules[] = {
    {kAveragePool2d, RaiseAveragePool},
    {kBatchMatMul, RaiseBatchMatMul},
    {kConv2d, [](Node& node) { RaiseConvolution(node, /*depthwise=*/false); }},
    {kConv3d, [](Node& node) { RaiseVolumeConvolution(node, /*transposed=*/false); }},
    {kConv3dTranspose, [](Node& node) { RaiseVolumeConvolution(node, /*transposed=*/true); }},
    {kDepthwiseConv2d, [](Node& node) { RaiseConvolution(node, /*depthwise=*/true); }},
    {kFullyConnected, RaiseFullyConnected},
    {kL2Pool2d, RaiseL2Pool},
    {kMaxPool2d, RaiseMaxPool},
    {kTransposeConv, RaiseTransposedConvolution},
};

}  // namespace

bool RaiseLayer(Node& node) { return ApplyRule(kRules, node); }

}  // namespace weir::lite::raise
