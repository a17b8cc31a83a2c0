// The fused LSTM and GRU cells.

#include <string_view>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"

namespace weir::ops {
namespace {

Array InputOfShape(const Lowering& op, int index, std::string_view name, const Shape& shape) {
  const Array x = op.Input(index);
  Require(x.shape() == shape, "input '", name, "' must have shape ", shape, ", but is ", x);
  return Widen(x);
}

// One of the equal parts of the columns of `x`.
Array Gate(Array x, int64_t index, const Dim& width) {
  return SliceInDim(x, -1, width * index, width * (index + 1));
}

Arrays ConvertAll(Arrays arrays, DType dtype) {
  for (Array& x : arrays) x = Convert(x, dtype);
  return arrays;
}

// The results of an LSTM step, in the order of the ops' outputs.
enum LstmResult {
  kInputGate,
  kCell,
  kForgetGate,
  kOutputGate,
  kCandidate,
  kSquashedCell,
  kHidden,
  kLstmResults
};

class Lstm {
 public:
  // The op's inputs from `first` on are x, cs_prev, h_prev, w, wci, wcf, wco and b.
  Lstm(const Lowering& op, int first, int64_t x_rank) : op_(op), first_(first) {
    const Array x = Widen(op.InputOfRank(first, x_rank));
    width_ = op.InputOfRank(first + 1, 2).dim(1);
    cell_ = InputOfShape(op, first + 1, "cs_prev", {x.dim(-2), width_});
    hidden_ = InputOfShape(op, first + 2, "h_prev", cell_.shape());

    const Array weights = InputOfShape(op, first + 3, "w", {x.dim(-1) + width_, width_ * 4});
    const hlo::DotAxes axes = {.lhs_contracting = {x_rank - 1}, .rhs_contracting = {0}};
    projected_ = DotGeneral(x, SliceInDim(weights, 0, 0, x.dim(-1)), axes) +
                 InputOfShape(op, first + 7, "b", {width_ * 4});
    recurrent_weights_ = SliceInDim(weights, 0, x.dim(-1), weights.dim(0));
  }

  // What x and the bias add to the gates, for all steps at once.
  Array projected() const { return projected_; }
  Array initial_cell() const { return cell_; }
  Array initial_hidden() const { return hidden_; }

  Arrays Step(Array projected, Array cell, Array hidden) const {
    // Only BlockLSTMV2 has the forget gate before the candidate, and it has no forget bias.
    const bool forget_gate_second = op_.name() == "BlockLSTMV2";
    const float forget_bias = forget_gate_second ? 0 : op_.Attr<float>("forget_bias");
    const Array gates = projected + MatMul(hidden, recurrent_weights_);

    Arrays results(kLstmResults);
    results[kInputGate] = Logistic(Peep(Gate(gates, 0, width_), cell, 4, "wci"));
    results[kForgetGate] = Logistic(
        Peep(Gate(gates, forget_gate_second ? 1 : 2, width_) + forget_bias, cell, 5, "wcf"));
    results[kCandidate] = Tanh(Gate(gates, forget_gate_second ? 2 : 1, width_));
    results[kCell] = results[kCandidate] * results[kInputGate] + cell * results[kForgetGate];
    if (const float clip = op_.Attr<float>("cell_clip"); clip > 0)
      results[kCell] = hlo::Clamp(-clip, results[kCell], clip);
    results[kOutputGate] = Logistic(Peep(Gate(gates, 3, width_), results[kCell], 6, "wco"));
    results[kSquashedCell] = Tanh(results[kCell]);
    results[kHidden] = results[kSquashedCell] * results[kOutputGate];
    return results;
  }

 private:
  Array Peep(Array gate, Array cell, int input, std::string_view name) const {
    if (!op_.Attr<bool>("use_peephole")) return gate;
    return gate + cell * InputOfShape(op_, first_ + input, name, {width_});
  }

  const Lowering& op_;
  int first_;
  Dim width_;
  Array cell_;
  Array hidden_;
  Array projected_;
  Array recurrent_weights_;
};

Arrays LowerLstmCell(Lowering& op) {
  const Lstm lstm(op, 0, 2);
  return ConvertAll(lstm.Step(lstm.projected(), lstm.initial_cell(), lstm.initial_hidden()),
                    op.OutputDType());
}

// The loop carries the history of each result, then the latest cell and hidden state.
Arrays LowerBlockLstm(Lowering& op) {
  const Lstm lstm(op, 1, 3);
  const Dim length = lstm.projected().dim(0);
  const Array steps = op.InputOfRank(0, 0);
  Check((steps >= 0) & (steps <= length), "'seq_len_max' is outside the length of 'x'");

  Arrays state(kLstmResults, op.builder().Zeros(lstm.projected().dtype(),
                                                Join({length}, lstm.initial_cell().shape())));
  if (length == 0) return ConvertAll(state, op.OutputDType());
  state.insert(state.end(), {lstm.initial_cell(), lstm.initial_hidden()});
  state =
      For(Convert(Minimum(steps, length), DType::kInt32), state,
          [&](Array time, const Arrays& previous) {
            const Array projected = Squeeze(DynamicSliceInDim(lstm.projected(), 0, time, 1), 0);
            const Arrays results =
                lstm.Step(projected, previous[kLstmResults], previous[kLstmResults + 1]);
            Arrays next;
            for (int i = 0; i < kLstmResults; ++i)
              next.push_back(DynamicUpdateInDim(previous[i], ExpandDims(results[i], 0), 0, time));
            next.insert(next.end(), {results[kCell], results[kHidden]});
            return next;
          });
  state.resize(kLstmResults);
  return ConvertAll(state, op.OutputDType());
}

Arrays LowerGruCell(Lowering& op) {
  const Array x = op.InputOfRank(0, 2);
  const Dim width = op.InputOfRank(1, 2).dim(1);
  const Array hidden = InputOfShape(op, 1, "h_prev", {x.dim(0), width});
  const Dim depth = x.dim(1) + width;

  const Array gates = Logistic(
      MatMul(hlo::Concatenate({x, hidden}, 1), InputOfShape(op, 2, "w_ru", {depth, width * 2})) +
      InputOfShape(op, 4, "b_ru", {width * 2}));
  const Array reset = Gate(gates, 0, width);
  const Array update = Gate(gates, 1, width);
  const Array candidate = Tanh(
      MatMul(hlo::Concatenate({x, hidden * reset}, 1), InputOfShape(op, 3, "w_c", {depth, width})) +
      InputOfShape(op, 5, "b_c", {width}));
  return {reset, update, candidate, update * (hidden - candidate) + candidate};
}

OpDef& WithLstmSignature(OpDef& def) {
  return def.In("x: T, cs_prev: T, h_prev: T, w: T, wci: T, wcf: T, wco: T, b: T")
      .Out("i: T, cs: T, f: T, o: T, ci: T, co: T, h: T")
      .Attr("use_peephole: bool = false, T: {half, float}");
}

}  // namespace

void RegisterRecurrentCellOps(OpTable& table) {
  constexpr char kBiasAndClip[] = "forget_bias: float = 1, cell_clip: float = 3";
  WithLstmSignature(table.Add("LSTMBlockCell")).Attr(kBiasAndClip).Lower(LowerLstmCell);
  WithLstmSignature(table.Add("BlockLSTM").In("seq_len_max: int64"))
      .Attr(kBiasAndClip)
      .Lower(LowerBlockLstm);
  WithLstmSignature(table.Add("BlockLSTMV2").In("seq_len_max: int64"))
      .Attr("cell_clip: float = 0")
      .Lower(LowerBlockLstm);

  table.Add("GRUBlockCell")
      .In("x: T, h_prev: T, w_ru: T, w_c: T, b_ru: T, b_c: T")
      .Out("r: T, u: T, c: T, h: T")
      .Attr("T: {float}")
      .Lower(LowerGruCell);
}

}  // namespace weir::ops
