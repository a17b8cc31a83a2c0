// The recurrent layers of TensorFlow Lite models, over sequences of [time, batch, features].
//
// Weights are [units, inputs]. An input that a layer does without has no elements.

#include <functional>
#include <string>
#include <string_view>

#include "compiler/algorithms/quantized_product.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"

namespace weir::ops {
namespace {

bool IsGiven(Array x) { return x.elements() != 0; }

Array Activate(const Lowering& op, Array x) {
  const std::string& name = op.Attr<std::string>("activation");
  if (name == "RELU") return Maximum(x, 0);
  if (name == "RELU6") return hlo::Clamp(0, x, 6);
  if (name == "RELU_N1_TO_1") return hlo::Clamp(-1, x, 1);
  return name == "TANH" ? Tanh(x) : x;
}

Array Clipped(Array x, float limit) { return limit > 0 ? hlo::Clamp(-limit, x, limit) : x; }

// With weights that were quantised, each row of `x` is rounded to 8 bits by its own range.
Array Dense(const Lowering& op, Array x, Array weights) {
  Require(weights.rank() == 2 && weights.dim(1) == x.dim(-1), "cannot apply the weights ",
          weights.shape(), " to ", x.shape());
  const Ints last = {x.rank() - 1};
  if (const std::string& rounding = op.Attr<std::string>("rounding"); rounding != "none") {
    const auto [levels, scale] = QuantizeExamples(x, last, rounding == "symmetric");
    x = Convert(Convert(levels.values, DType::kInt32) - levels.zero, x.dtype()) * scale;
  }
  return DotGeneral(x, weights, {.lhs_contracting = last, .rhs_contracting = {1}});
}

// Gives the first element of the state after each step, and then the last state.
Arrays Scan(Array sequence, Arrays state,
            const std::function<Arrays(Array, const Arrays&)>& advance) {
  state.push_back(
      sequence.builder().Zeros(sequence.dtype(), state[0].shape().Inserted(0, sequence.dim(0))));
  if (sequence.dim(0) > 0) {
    state = hlo::For(sequence.dim(0), state, [&](Array step, const Arrays& before) {
      Arrays after = advance(Squeeze(DynamicSliceInDim(sequence, 0, step, 1), 0), before);
      after.push_back(DynamicUpdateInDim(before.back(), ExpandDims(after[0], 0), 0, step));
      return after;
    });
  }
  state.insert(state.begin(), state.back());
  state.pop_back();
  return state;
}

Arrays LowerRnn(Lowering& op) {
  const Array inputs = Dense(op, op.InputOfRank(0, 3), op.Input(2)) + op.Input(4);
  return Scan(inputs, {Reshape(op.Input(1), inputs.shape().From(1))},
              [&](Array input, const Arrays& state) {
                return Arrays{Activate(op, input + Dense(op, state[0], op.Input(3)))};
              });
}

// The gates lie side by side: input, forget, cell, output. Without the first, it is 1 - forget.
class LstmCell {
 public:
  explicit LstmCell(const Lowering& op)
      : op_(op),
        first_(op.Attr<bool>("coupled_gates") ? kForget : kInput),
        units_(op.InputOfRank(kInputWeights, 2).dim(0) / (kGates - first_)) {}

  const Dim& units() const { return units_; }

  Arrays Advance(Array input, Array output, Array cell) const {
    const Array sums = input + Dense(op_, output, op_.Input(kRecurrentWeights));
    const Array forget = Logistic(Gate(kForget, sums, cell));
    const Array admit = first_ == kInput ? Logistic(Gate(kInput, sums, cell)) : 1 - forget;
    cell = Clipped(forget * cell + admit * Activate(op_, Gate(kCell, sums, cell)),
                   op_.Attr<float>("cell_clip"));
    output = Logistic(Gate(kOutput, sums, cell)) * Activate(op_, cell);
    if (IsGiven(op_.Input(kProjection))) output = Project(output);
    return {OnOutputLevels(output), cell};
  }

  enum Input : uint8_t {
    kInputWeights = 2,
    kRecurrentWeights,
    kBias,
    kInitialCell,
    kPeepholes,
    kNorms,
    kProjection,
    kProjectionBias
  };

 private:
  enum GateKind : uint8_t { kInput, kForget, kCell, kOutput, kGates };

  Array Part(Array x, int64_t index) const {
    return SliceInDim(x, -1, units_ * index, units_ * (index + 1));
  }

  Array Gate(GateKind gate, Array sums, Array cell) const {
    constexpr double kLeastVariance = 1e-8;
    const int64_t index = gate - first_;
    Array x = Part(sums, index);
    if (gate != kCell && IsGiven(op_.Input(kPeepholes))) {
      x = x + cell * Part(op_.Input(kPeepholes), gate == kOutput ? index - 1 : index);
    }
    if (IsGiven(op_.Input(kNorms))) {
      const auto mean = [&](Array y) { return KeepDims(ReduceSum(y, {1}), {1}) / units_; };
      x = x - mean(x);
      x = x * Rsqrt(mean(x * x) + kLeastVariance) * Part(op_.Input(kNorms), index);
    }
    return x + Part(op_.Input(kBias), index);
  }

  Array Project(Array x) const {
    x = Dense(op_, x, op_.Input(kProjection));
    if (IsGiven(op_.Input(kProjectionBias))) x = x + op_.Input(kProjectionBias);
    return Clipped(x, op_.Attr<float>("projection_clip"));
  }

  // A layer that is all integers feeds its rounded output back.
  Array OnOutputLevels(Array x) const {
    const float step = op_.Attr<float>("output_step");
    if (step == 0) return x;
    return hlo::Clamp(op_.Attr<float>("output_min"), RoundHalfEven(x / step) * step,
                      op_.Attr<float>("output_max"));
  }

  const Lowering& op_;
  GateKind first_;
  Dim units_;
};

Arrays LowerLstm(Lowering& op) {
  const LstmCell cell(op);
  const Array x = op.InputOfRank(0, 3);
  const Dim outputs = op.InputOfRank(LstmCell::kRecurrentWeights, 2).dim(1);
  return Scan(
      Dense(op, x, op.Input(LstmCell::kInputWeights)),
      {Reshape(op.Input(1), {x.dim(1), outputs}),
       Reshape(op.Input(LstmCell::kInitialCell), {x.dim(1), cell.units()})},
      [&](Array input, const Arrays& state) { return cell.Advance(input, state[0], state[1]); });
}

OpDef& AddLayer(OpTable& table, std::string_view name) {
  return table.Add(name)
      .In("x: float, h: float, input_weights: float, recurrent_weights: float, bias: float")
      .Out("y: float, last_h: float")
      .Attr("activation: {'NONE', 'RELU', 'RELU_N1_TO_1', 'RELU6', 'TANH'} = 'TANH'")
      .Attr("rounding: {'none', 'symmetric', 'asymmetric'} = 'none'");
}

}  // namespace

void RegisterLiteRecurrenceOps(OpTable& table) {
  AddLayer(table, "_LiteRnn").Lower(LowerRnn);
  AddLayer(table, "_LiteLstm")
      .In("c: float, peepholes: float, norms: float, projection: float, projection_bias: float")
      .Out("last_c: float")
      .Attr("coupled_gates: bool = false, cell_clip: float = 0, projection_clip: float = 0")
      .Attr("output_step: float = 0, output_min: float = 0, output_max: float = 0")
      .Lower(LowerLstm);
}

}  // namespace weir::ops
