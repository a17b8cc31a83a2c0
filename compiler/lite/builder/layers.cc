#include "compiler/lite/builder/layers.h"

#include <algorithm>

#include "runtime/kernels/dims.h"

namespace weir::lite {
namespace {

using enum Kind;

constexpr int64_t kGates = 4;
constexpr int64_t kMostProductAxes = 5;

int64_t Span(int64_t taps, int64_t dilation) {
  return kernels::CheckedAdd(kernels::CheckedMultiply(taps - 1, dilation), 1);
}

Ints ConvolvedShape(Ints shape, const Ints& filter, const Stepping& stepping) {
  for (size_t axis = 0; axis < stepping.strides.size(); ++axis) {
    int64_t& size = shape[axis + 1];
    if (size == kOpen) continue;
    if (!stepping.same_padding) size -= Span(filter[axis], stepping.dilations[axis]) - 1;
    Require(size >= 0 && stepping.strides[axis] > 0, "the filter does not fit the input");
    size = llvm::divideCeilSigned(size, stepping.strides[axis]);
  }
  shape.back() = filter.back();
  return shape;
}

Value SwapLastAxes(Builder& builder, Value x) {
  Ints permutation = Sequence(0, RankOf(x));
  std::iter_swap(permutation.rbegin(), permutation.rbegin() + 1);
  return builder.Transpose(x, permutation);
}

// For the types that the kernels of products lack.
Value SumOfProducts(Builder& builder, Value a, Value b) {
  Sizes left = builder.SizesOf(a);
  Sizes right = builder.SizesOf(b);
  left.emplace_back(1);
  right.insert(right.end() - 2, 1);
  const Value products = builder.Binary(kMul, builder.Reshape(a, left), builder.Reshape(b, right));
  return builder.Reduce(kSum, products, {RankOf(products) - 2});
}

// The rows of `x` for each gate.
Values SplitGates(Builder& builder, Value x) {
  Ints shape = FixedShapeOf(x);
  shape[0] /= kGates;
  const std::optional<Tensor> known = KnownValue(x);
  if (!known) {
    const llvm::SmallVector<Type> types(kGates, WithShape(x, shape));
    return builder.Ops(kSplit, types, {builder.Int(0), x}, {{"num_splits", kGates}});
  }
  Values gates;
  for (int64_t gate = 0; gate < kGates; ++gate) {
    gates.push_back(builder.Constant(known->Rows(gate * shape[0], (gate + 1) * shape[0])));
  }
  return gates;
}

// The kernel overwrites its state, which would then carry over to the next run. So it gets a copy,
// from an op that LiteRT neither folds, delegates, nor runs in place. Its attribute keeps it from
// being merged with another copy.
Value FreshState(Builder& builder, Value initial) {
  const Value either = builder.Constant(Tensor::Scalar(true));
  const mlir::Attribute unique = mlir::DistinctAttr::create(builder.ops().getUnitAttr());
  return builder.Op(kSelectV2, initial.getType(), {either, initial, initial},
                    {{"tfl.state", unique}});
}

}  // namespace

std::pair<int64_t, int64_t> Stepping::SamePadding(size_t axis, int64_t size, int64_t taps) const {
  const int64_t last = (llvm::divideCeilSigned(size, strides[axis]) - 1) * strides[axis];
  const int64_t total = std::max<int64_t>(last + Span(taps, dilations[axis]) - size, 0);
  return {total / 2, total - total / 2};
}

llvm::SmallVector<Setting> Stepping::ToSettings(bool with_dilations) const {
  constexpr llvm::StringRef kStrides[] = {"stride_d", "stride_h", "stride_w"};
  constexpr llvm::StringRef kDilations[] = {"dilation_d_factor", "dilation_h_factor",
                                            "dilation_w_factor"};
  llvm::SmallVector<Setting> settings = {
      {"padding", llvm::StringRef(same_padding ? "SAME" : "VALID")}};
  const size_t first = std::size(kStrides) - strides.size();
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    Require(strides[axis] > 0 && dilations[axis] > 0, "strides and dilations must be positive");
    settings.emplace_back(kStrides[first + axis], strides[axis]);
    if (with_dilations) settings.emplace_back(kDilations[first + axis], dilations[axis]);
  }
  return settings;
}

Value ZeroBias(Builder& builder, Value like, int64_t channels) {
  return builder.Constant(Tensor(DTypeOf(like), {channels}));
}

Value Convolve(Builder& builder, Value x, Value filter, const Stepping& stepping) {
  const Ints taps = FixedShapeOf(filter);
  const Ints image = ShapeOf(x);
  Require(image.size() == stepping.strides.size() + 2 && taps.size() == image.size(),
          "the input and the filter have the wrong ranks");
  const int64_t per_group = taps[taps.size() - 2];
  const int64_t channels = image.back() == kOpen ? per_group : image.back();
  Require(per_group > 0 && channels > 0 && channels % per_group == 0 &&
              taps.back() % (channels / per_group) == 0,
          "the filter's channels do not fit the input's");

  llvm::SmallVector<Setting> settings = stepping.ToSettings();
  const Type type = WithShape(x, ConvolvedShape(image, taps, stepping));
  const Value bias = ZeroBias(builder, x, taps.back());
  if (stepping.strides.size() == 3) {
    if (channels != per_group) Unsupported("TensorFlow Lite's conv_3d has no groups");
    return builder.Op(kConv3d, type, {x, filter, bias}, settings);
  }
  if (per_group > 1 || channels == 1) {
    return builder.Op(kConv2d, type, {x, builder.Transpose(filter, {3, 0, 1, 2}), bias}, settings);
  }
  settings.emplace_back("depth_multiplier", taps.back() / channels);
  const Value weights = builder.Reshape(filter, Ints{1, taps[0], taps[1], taps.back()});
  return builder.Op(kDepthwiseConv2d, type, {x, weights, bias}, settings);
}

Value MatrixProduct(Builder& builder, Value a, Value b, bool swap_a, bool swap_b) {
  Require(RankOf(a) >= 2 && RankOf(b) >= 2, "its operands must be matrices");
  // XNNPACK takes the second operand either way round, but not the first.
  if (swap_a) a = SwapLastAxes(builder, a);
  Ints shape = ShapeOf(a);
  const Ints right = ShapeOf(b);
  const int64_t depth = right.rbegin()[swap_b ? 0 : 1];
  Require(shape.back() == depth || std::min(shape.back(), depth) == kOpen,
          "inner dimensions differ: ", shape.back(), " and ", depth);
  if (!IsFloat(DTypeOf(a))) return SumOfProducts(builder, a, swap_b ? SwapLastAxes(builder, b) : b);

  shape.back() = right.rbegin()[swap_b ? 1 : 0];
  if (right.size() == 2 && IsKnown(b)) {
    return builder.Op(kFullyConnected, WithShape(a, shape),
                      {a, swap_b ? b : SwapLastAxes(builder, b), builder.NoValue()},
                      {{"keep_num_dims", shape.size() > 2}});
  }

  if (right.size() > shape.size()) shape.insert(shape.begin(), right.size() - shape.size(), 1);
  if (std::ssize(shape) > kMostProductAxes) {
    Unsupported("TensorFlow Lite's batch_matmul takes at most ", kMostProductAxes, " axes");
  }
  for (size_t back = 2; back < right.size(); ++back) {
    int64_t& size = shape.rbegin()[back];
    if (size == 1 || right.rbegin()[back] > 1) size = right.rbegin()[back];
  }
  return builder.Op(kBatchMatMul, WithShape(a, shape), {a, b},
                    {{"adj_x", false}, {"adj_y", swap_b}});
}

Value RunLstm(Builder& builder, const Lstm& lstm) {
  Ints shape = ShapeOf(lstm.sequence);
  const Ints recurrent = FixedShapeOf(lstm.output_weights);
  Require(shape.size() == 3 && recurrent.size() == 2 && recurrent[1] == kGates * recurrent[0] &&
              FixedShapeOf(lstm.input_weights) == Ints{shape[2], recurrent[1]},
          "the weights do not fit an LSTM");
  const Ints state = {shape[lstm.time_major ? 1 : 0], recurrent[0]};
  Require(FixedShapeOf(lstm.initial_output) == state && FixedShapeOf(lstm.initial_cell) == state,
          "the initial state does not fit the batch");
  const Value bias = lstm.bias ? lstm.bias : ZeroBias(builder, lstm.sequence, recurrent[1]);
  Require(FixedShapeOf(bias) == Ints{recurrent[1]}, "the bias does not fit an LSTM");

  constexpr int kPeepholes = 3;
  constexpr int kProjections = 2;
  const Value none = builder.NoValue();
  Values operands = {lstm.sequence};
  operands.append(SplitGates(builder, builder.Transpose(lstm.input_weights, {1, 0})));
  operands.append(SplitGates(builder, builder.Transpose(lstm.output_weights, {1, 0})));
  operands.append(kPeepholes, none);
  operands.append(SplitGates(builder, bias));
  operands.append(kProjections, none);
  operands.push_back(FreshState(builder, lstm.initial_output));
  operands.push_back(FreshState(builder, lstm.initial_cell));
  operands.append(kGates, none);

  shape.back() = recurrent[0];
  return builder.Op(kUnidirectionalSequenceLstm, WithShape(lstm.sequence, shape), operands,
                    {{tfl::kActivationOption, llvm::StringRef("TANH")},
                     {"cell_clip", 0.0},
                     {"proj_clip", 0.0},
                     {"time_major", lstm.time_major}});
}

}  // namespace weir::lite
