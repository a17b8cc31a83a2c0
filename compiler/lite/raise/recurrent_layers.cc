// LSTMs, plain RNNs and SVDF. They are computed in floats, however their tensors are stored.

#include <algorithm>

#include "compiler/lite/raise/rules.h"

namespace weir::lite::raise {
namespace {

using enum tfl::Kind;

constexpr DType kFloat = DType::kFloat32;
constexpr size_t kGates = 4;

// Where one direction of a layer has its operands.
struct Direction {
  size_t weights;
  size_t state;
};

// Runs one direction over [time, batch, features].
using Layer = Value (*)(Node& node, Value x, Direction direction);

mlir::NamedAttrList LayerOptions(Node& node, size_t some_weights) {
  llvm::StringRef rounding = "none";
  if (!node.SchemeOf(0) && node.SchemeOf(some_weights)) {
    rounding = node.IntOption("asymmetric_quantize_inputs") != 0 ? "asymmetric" : "symmetric";
  }
  return Attributes{{"activation", node.getStringAttr(node.StringOption(tfl::kActivationOption))},
                    {"rounding", node.getStringAttr(rounding)}};
}

Value Rnn(Node& node, Value x, Direction direction) {
  const size_t first = direction.weights;
  const mlir::ResultRange results = node.ApplyMany(
      {kFloat, kFloat}, "_LiteRnn",
      {x, node.Real(direction.state), node.Real(first), node.Real(first + 1), node.Real(first + 2)},
      LayerOptions(node, first));
  node.SetState(direction.state, results[1]);
  return results[0];
}

// Those of `count` operands that are there, end to end.
Value Joined(Node& node, size_t first, size_t count, bool as_diagonals = false) {
  llvm::SmallVector<Value> parts;
  for (size_t operand = first; operand < first + count; ++operand) {
    if (!node.Has(operand)) continue;
    const Value part = node.Real(operand);
    parts.push_back(as_diagonals ? node.Apply("MatrixDiag", part) : part);
  }
  return parts.empty() ? node.Constant(Tensor(kFloat, {0})) : node.Concatenated(parts, 0);
}

mlir::NamedAttrList LstmOptions(Node& node, Direction direction) {
  mlir::NamedAttrList options = LayerOptions(node, direction.weights + 1);
  options.set("coupled_gates", node.getBoolAttr(!node.Has(direction.weights)));
  options.set("cell_clip", node.getF32FloatAttr(node.FloatOption("cell_clip")));
  options.set("projection_clip", node.getF32FloatAttr(node.FloatOption("proj_clip")));
  if (const std::optional<Scheme> output = node.SchemeOf(direction.state)) {
    const auto real = [&](int64_t level) {
      return node.getF32FloatAttr(output->scale() * static_cast<float>(level - output->zero()));
    };
    options.set("output_step", real(output->zero() + 1));
    options.set("output_min", real(output->least()));
    options.set("output_max", real(output->greatest()));
  }
  return options;
}

Value Lstm(Node& node, Value x, Direction direction) {
  constexpr size_t kPeepholeCount = kGates - 1;
  const size_t recurrent = direction.weights + kGates;
  const size_t peepholes = recurrent + kGates;
  const size_t biases = peepholes + kPeepholeCount;
  const size_t projection = biases + kGates;
  const size_t cell = direction.state + 1;
  const bool may_normalize = tfl::KindOf(node.op()) != kBidirectionalSequenceLstm;

  const mlir::ResultRange results = node.ApplyMany(
      {kFloat, kFloat, kFloat}, "_LiteLstm",
      {x, node.Real(direction.state), Joined(node, direction.weights, kGates),
       Joined(node, recurrent, kGates, node.IntOption("diagonal_recurrent_tensors") != 0),
       Joined(node, biases, kGates), node.Real(cell), Joined(node, peepholes, kPeepholeCount),
       Joined(node, cell + 1, may_normalize ? kGates : 0), Joined(node, projection, 1),
       Joined(node, projection + 1, 1)},
      LstmOptions(node, direction));
  node.SetState(direction.state, results[1]);
  node.SetState(cell, results[2]);
  return results[0];
}

// Also its own inverse.
Value TimeMajor(Node& node, Value x) {
  return node.IntOption("time_major") != 0 ? x : node.Transposed(x, {1, 0, 2});
}

void RaiseStep(Node& node, Layer layer, Direction direction) {
  const Value y = layer(node, node.Apply("ExpandDims", {node.Real(0), node.Int(0)}), direction);
  node.SetReal(node.Apply("Squeeze", y, {{"squeeze_dims", node.getI64ArrayAttr({0})}}));
}

void RaiseSequence(Node& node, Layer layer, Direction direction) {
  node.SetReal(TimeMajor(node, layer(node, TimeMajor(node, node.Real(0)), direction)));
}

void RaiseBothWays(Node& node, Layer layer, Direction forward, Direction backward,
                   size_t auxiliary) {
  if (node.Has(auxiliary)) Unsupported("an auxiliary input is not supported");
  const bool merges = node.IntOption("merge_outputs") != 0;
  Require(node.op()->getNumResults() == (merges ? 1 : 2), "it has the wrong number of results");

  const auto reversed = [&](Value x) { return node.Apply("ReverseV2", {x, node.Ints({0})}); };
  const Value x = TimeMajor(node, node.Real(0));
  const Value ahead = TimeMajor(node, layer(node, x, forward));
  const Value back = TimeMajor(node, reversed(layer(node, reversed(x), backward)));
  node.SetReal(merges ? node.Concatenated({ahead, back}, -1) : ahead);
  if (!merges) node.SetReal(back, 1);
}

// Each filter remembers its last responses to the input, and weighs them by age.
void RaiseSvdf(Node& node) {
  constexpr size_t kAgeWeights = 2;
  constexpr size_t kBias = 3;
  constexpr size_t kState = 4;
  const int64_t filters = node.DeclaredSize(kAgeWeights, 0).value_or(0);
  const int64_t memory = node.DeclaredSize(kAgeWeights, 1).value_or(0);
  const int64_t rank = node.IntOption("rank");
  Require(rank > 0 && memory > 0 && filters % rank == 0, "its rank does not fit its weights");

  const Value responses =
      node.Apply("MatMul", {node.Real(0), node.Real(1)}, {{"transpose_b", node.getBoolAttr(true)}});
  const Value before = node.Reshaped(node.Real(kState), {-1, filters, memory});
  const Value state = node.Concatenated(
      {node.Sliced(before, {0, 0, 1}, {-1, -1, -1}), node.Reshaped(responses, {-1, filters, 1})},
      2);
  node.SetState(kState, state);

  const Value weighted = node.Apply("Mul", {state, node.Real(kAgeWeights)});
  const Value sums = node.Apply(
      "Sum", {node.Reshaped(weighted, {-1, filters / rank, rank * memory}), node.Int(-1)});
  const Value y = node.Has(kBias) ? node.Apply("AddV2", {sums, node.Real(kBias)}) : sums;
  // LiteRT's integer kernel applies no activation.
  node.SetReal(node.SchemeOf(0) ? y : node.Activated(y));
}

constexpr Direction kOnlyRnn = {.weights = 1, .state = 4};
constexpr Direction kBackwardRnn = {.weights = 5, .state = 8};
constexpr size_t kAuxiliaryOfRnn = 9;
constexpr Direction kOnlyLstm = {.weights = 1, .state = 18};
constexpr Direction kForwardLstm = {.weights = 1, .state = 35};
constexpr Direction kBackwardLstm = {.weights = 18, .state = 37};
constexpr size_t kAuxiliaryOfLstm = 39;

constexpr Rule kRules[] = {
    {kBidirectionalSequenceLstm,
     [](Node& node) { RaiseBothWays(node, Lstm, kForwardLstm, kBackwardLstm, kAuxiliaryOfLstm); }},
    {kBidirectionalSequenceRnn,
     [](Node& node) { RaiseBothWays(node, Rnn, kOnlyRnn, kBackwardRnn, kAuxiliaryOfRnn); }},
    {kLstm, [](Node& node) { RaiseStep(node, Lstm, kOnlyLstm); }},
    {kRnn, [](Node& node) { RaiseStep(node, Rnn, kOnlyRnn); }},
    {kSvdf, RaiseSvdf},
    {kUnidirectionalSequenceLstm, [](Node& node) { RaiseSequence(node, Lstm, kOnlyLstm); }},
    {kUnidirectionalSequenceRnn, [](Node& node) { RaiseSequence(node, Rnn, kOnlyRnn); }},
};

}  // namespace

bool RaiseRecurrentLayer(Node& node) { return ApplyRule(kRules, node); }

}  // namespace weir::lite::raise
