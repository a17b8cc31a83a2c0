#include "compiler/lite/quantize/weights.h"

#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/quantize/conversions.h"
#include "compiler/lite/quantize/levels.h"
#include "compiler/lite/quantize/op_forms.h"

namespace weir::lite {
namespace {

using enum tfl::Kind;
using mlir::Operation;
using mlir::Value;

// Below these sizes, the tables that describe the change cost about as much as it saves.
constexpr int64_t kLeastFloat16Elements = 64;
constexpr int64_t kLeastInt8Elements = 1024;

// Null if float16 would overflow, or would lose the constant among its subnormal numbers.
Value Float16Constant(Value constant) {
  constexpr float kGreatest = 65504;
  constexpr float kLeastNormal = 0x1p-14F;
  const std::optional<Tensor> real = FiniteConstant(constant);
  if (!real || real->size() < kLeastFloat16Elements) return {};
  const float magnitude = LargestMagnitude(*real);
  if (magnitude > kGreatest || (magnitude > 0 && magnitude < kLeastNormal)) return {};

  mlir::OpBuilder builder(constant.getDefiningOp());
  const Tensor half = Tensor::FromDoubles(DType::kFloat16, real->shape(), real->ToDoubles());
  return Convert(builder, tfl::CreateConstant(builder, constant.getLoc(), half), std::nullopt);
}

std::optional<Tensor> LargeConstant(Value value) {
  std::optional<Tensor> real = FiniteConstant(value);
  return real && real->size() >= kLeastInt8Elements ? real : std::nullopt;
}

void ReplaceWithInt8(mlir::OpOperand& use, const Tensor& real, int axis = Scheme::kWholeTensor) {
  mlir::OpBuilder builder(use.getOwner());
  use.set(QuantizedConstant(builder, use.get().getLoc(), real, SymmetricScheme(real, axis)));
}

void AskForAsymmetricInputs(Operation* op) {
  constexpr llvm::StringLiteral kOption = "asymmetric_quantize_inputs";
  if (tfl::BuiltinOf(op)->FindOption(kOption) == nullptr) return;
  op->setAttr(kOption, mlir::BoolAttr::get(op->getContext(), true));
}

void QuantizeLayer(Operation* op) {
  const WeightedLayout layout = LayoutOf(op);
  mlir::OpOperand& weights = op->getOpOperand(kWeightsOperand);
  const std::optional<Tensor> real = LargeConstant(weights.get());
  if (!real || !IsReal(op->getOperand(layout.data))) return;
  // LiteRT's convolutions on floats want a scale for each of several channels.
  if (layout.channel_axis != Scheme::kWholeTensor && real->dim(layout.channel_axis) == 1) return;
  ReplaceWithInt8(weights, *real, layout.channel_axis);
  AskForAsymmetricInputs(op);
}

// All the weights before the state must have one type. Those after it normalise, and stay floats.
void QuantizeRecurrentLayer(Operation* op) {
  const tfl::Builtin& builtin = *tfl::BuiltinOf(op);
  std::vector<std::pair<mlir::OpOperand*, Tensor>> weights;
  int64_t elements = 0;
  for (mlir::OpOperand& use : op->getOpOperands()) {
    const tfl::Role role = builtin.RoleOf(use.getOperandNumber());
    if (role == tfl::Role::kState) break;
    if (role != tfl::Role::kWeights || !tfl::OptionalOperand(op, use.getOperandNumber())) continue;
    const std::optional<Tensor> real = FiniteConstant(use.get());
    if (!real) return;
    weights.emplace_back(&use, *real);
    elements += real->size();
  }
  if (elements < kLeastInt8Elements) return;
  for (const auto& [use, real] : weights) ReplaceWithInt8(*use, real);
  AskForAsymmetricInputs(op);
}

// The rows are gathered first, and then dequantised.
void QuantizeTable(Operation* op) {
  const std::optional<Tensor> real = LargeConstant(op->getOperand(0));
  if (!real) return;
  ReplaceWithInt8(op->getOpOperand(0), *real);
  Value rows = op->getResult(0);
  Retype(rows, SymmetricScheme(*real));
  mlir::OpBuilder builder(op->getNextNode());
  const Value restored = Convert(builder, rows, std::nullopt);
  rows.replaceAllUsesExcept(restored, restored.getDefiningOp());
}

}  // namespace

void StoreWeightsAsFloat16(mlir::func::FuncOp function, const OpSet& kept) {
  llvm::DenseMap<Value, Value> halves;
  for (Operation& op : function.front()) {
    const tfl::Builtin* builtin = tfl::BuiltinOf(&op);
    if (builtin == nullptr || builtin->kind == kCustom || kept.contains(&op)) continue;
    for (mlir::OpOperand& use : op.getOpOperands()) {
      const tfl::Role role = builtin->RoleOf(use.getOperandNumber());
      if (role == tfl::Role::kIndex || role == tfl::Role::kState) continue;
      const auto [half, is_new] = halves.try_emplace(use.get());
      if (is_new) half->second = Float16Constant(use.get());
      if (half->second) use.set(half->second);
    }
  }
  Tidy(function);
}

void StoreWeightsAsInt8(mlir::func::FuncOp function, const OpSet& kept) {
  for (Operation& op : function.front()) {
    if (kept.contains(&op)) continue;
    const tfl::Kind kind = tfl::KindOf(&op);
    if (FormOf(&op) == Form::kWeighted) {
      QuantizeLayer(&op);
    } else if (llvm::is_contained({kUnidirectionalSequenceLstm, kUnidirectionalSequenceRnn},
                                  kind)) {
      QuantizeRecurrentLayer(&op);
    } else if (kind == kGather) {
      QuantizeTable(&op);
    }
  }
  Tidy(function);
}

}  // namespace weir::lite
