#include "compiler/codegen/import/constant_folder.h"

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/reference/interpreter.h"
#include "compiler/support/tensor_attribute.h"

namespace weir::codegen {
namespace {

using stablehlo::OpKind;

constexpr int64_t kSmallSize = 4096;
constexpr int kDeepestUnevaluated = 16;

bool OnlyRearranges(OpKind kind) {
  return kind == OpKind::kBroadcastInDim || kind == OpKind::kReshape || kind == OpKind::kSlice ||
         kind == OpKind::kTranspose || kind == OpKind::kReverse || kind == OpKind::kIota;
}

}  // namespace

std::optional<Tensor> ConstantFolder::Visit(mlir::Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  if (op->getNumResults() != 1 || kind >= OpKind::kCase) return std::nullopt;
  const mlir::Value result = op->getResult(0);
  auto type = mlir::dyn_cast<mlir::RankedTensorType>(result.getType());
  if (!type || !type.hasStaticShape()) return std::nullopt;

  Known known{kSmallSize, 0};
  if (kind == OpKind::kConstant) {
    if (!stablehlo::ConstantOp(op).value().isSplat()) {
      known.source_size = std::max(kSmallSize, type.getNumElements());
    }
    known_[result] = known;
    return std::nullopt;
  }

  int64_t largest = type.getNumElements();
  int64_t total_sources = 0;
  for (mlir::Value operand : op->getOperands()) {
    auto found = known_.find(operand);
    if (found == known_.end()) return std::nullopt;
    known.source_size = std::max(known.source_size, found->second.source_size);
    known.depth = std::max(known.depth, found->second.depth + 1);
    total_sources += found->second.source_size;
    largest = std::max(largest, mlir::cast<mlir::ShapedType>(operand.getType()).getNumElements());
  }
  if (kind == OpKind::kConcatenate) known.source_size = total_sources;
  if (largest > known.source_size || known.depth > kDeepestUnevaluated) return std::nullopt;

  known_[result] = known;
  return OnlyRearranges(kind) ? std::nullopt : std::optional(ValueOf(result));
}

Tensor ConstantFolder::ValueOf(mlir::Value value) {
  if (known_[value].value.valid()) return known_[value].value;
  mlir::Operation* op = value.getDefiningOp();
  Tensor result;
  if (auto constant = llvm::dyn_cast<stablehlo::ConstantOp>(op)) {
    result = FromElementsAttr(constant.value()).value();
  } else {
    std::vector<Tensor> operands;
    for (mlir::Value operand : op->getOperands()) operands.push_back(ValueOf(operand));
    result = reference::Evaluate(op, operands).value()[0];
  }
  known_[value].depth = 0;
  return known_[value].value = result;
}

}  // namespace weir::codegen
