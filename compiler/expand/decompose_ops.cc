// Replaces each op that the code generator has no kernel for by ops that it has one for. This file
// says which recipe an op gets, and holds the shortest ones.
//
//   %1 = stablehlo.dot %a, %b    =>    %1 = stablehlo.dot_general %a, %b, contracting_dims = ...

#include <vector>

#include "compiler/dialect/stablehlo/expectation.h"
#include "compiler/expand/decompositions.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::expand {
namespace {

using hlo::Arrays;
using mlir::getElementTypeOrSelf;
using mlir::Operation;
using stablehlo::OpKind;

Arrays Broadcast(Original& op) { return {hlo::BroadcastTo(op.input(), op.shape())}; }

Arrays Dot(Original& op) {
  const hlo::DotAxes axes = {{}, {}, {op.input(0).rank() - 1}, {0}};
  return {hlo::DotGeneral(hlo::Convert(op.input(0), op.dtype()),
                          hlo::Convert(op.input(1), op.dtype()), axes)};
}

Arrays DimensionSize(Original& op) {
  return {op.emitter.Scalar(DType::kInt32, op.input().dim(op.Integer("dimension")))};
}

Arrays Map(Original& op) { return ApplyElementwise(op->getRegion(0), op.operands); }

Arrays PartOfReal(Original& op) {
  return {op.kind() == OpKind::kReal ? op.input() : hlo::ZerosLike(op.input())};
}

Arrays FirstProcess(Original& op) { return {op.emitter.Scalar(DType::kUInt32, 0)}; }

Arrays Collective(Original& op) {
  if (!stablehlo::IsSolitaryCollective(op)) {
    Unsupported("a compiled program runs as one process");
  }
  Arrays results;
  for (const hlo::ArrayType& type : op.results) {
    results.push_back(hlo::Convert(op.input(results.size()), type.dtype));
  }
  return results;
}

// The result whose element type a contraction or a reduction works in for `operand`, if any.
std::optional<unsigned> ResultFor(Operation* op, unsigned operand) {
  const unsigned count = op->getNumResults();
  if (llvm::isa<stablehlo::ScatterOp>(op) && operand >= count) {
    return operand == count ? std::nullopt : std::optional(operand - count - 1);
  }
  return operand % count;
}

bool PromotesOperands(Operation* op) {
  return llvm::any_of(op->getOpOperands(), [&](mlir::OpOperand& operand) {
    const std::optional<unsigned> result = ResultFor(op, operand.getOperandNumber());
    return result &&
           getElementTypeOrSelf(operand.get()) != getElementTypeOrSelf(op->getResult(*result));
  });
}

// The code generator widens the operands of a contraction itself, if they are alike and real.
bool MixesTypes(Operation* op) {
  const mlir::Type lhs = getElementTypeOrSelf(op->getOperand(0));
  const mlir::Type result = getElementTypeOrSelf(op->getResult(0));
  return lhs != getElementTypeOrSelf(op->getOperand(1)) ||
         (lhs != result && (!lhs.isIntOrFloat() || !result.isIntOrFloat()));
}

Arrays PromoteOperands(Original& op) {
  Arrays operands = op.operands;
  for (unsigned i = 0; i < operands.size(); ++i) {
    if (const std::optional<unsigned> result = ResultFor(op, i)) {
      operands[i] = hlo::Convert(operands[i], op.dtype(*result));
    }
  }
  return EmitLike(op.emitter, op, operands, op.results);
}

bool ChangesRank(Operation* op) {
  return llvm::cast<mlir::ShapedType>(op->getOperand(0).getType()).getRank() !=
         llvm::cast<mlir::ShapedType>(op->getResult(0).getType()).getRank();
}

// Null for an op that stays.
Decomposition DecompositionOf(Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  switch (kind) {
    case OpKind::kBatchNormGrad:
      return decompose::BatchNormGrad;
    case OpKind::kBatchNormInference:
      return decompose::BatchNormInference;
    case OpKind::kBatchNormTraining:
      return decompose::BatchNormTraining;
    case OpKind::kBitcastConvert:
      return ChangesRank(op) ? decompose::BitcastConvert : nullptr;
    case OpKind::kBroadcast:
      return Broadcast;
    case OpKind::kChloMulhi:
      return decompose::MultiplyHigh;
    case OpKind::kCholesky:
      return decompose::Cholesky;
    case OpKind::kConvolution:
      if (stablehlo::ConvolutionOp(op).batch_group_count() > 1) {
        return decompose::BatchGroups;
      }
      [[fallthrough]];
    case OpKind::kDotGeneral:
      return MixesTypes(op) ? PromoteOperands : nullptr;
    case OpKind::kDot:
      return Dot;
    case OpKind::kFft:
      return decompose::Fft;
    case OpKind::kGetDimensionSize:
      return DimensionSize;
    case OpKind::kImag:
    case OpKind::kReal:
      return getElementTypeOrSelf(op->getOperand(0)).isIntOrFloat() ? PartOfReal : nullptr;
    case OpKind::kMap:
      return Map;
    case OpKind::kPartitionId:
    case OpKind::kReplicaId:
      return FirstProcess;
    case OpKind::kReduce:
    case OpKind::kReduceWindow:
    case OpKind::kScatter:
      return PromotesOperands(op) ? PromoteOperands : nullptr;
    case OpKind::kReducePrecision:
      return decompose::ReducePrecision;
    case OpKind::kRng:
      return decompose::Rng;
    case OpKind::kRngBitGenerator:
      return decompose::RngBitGenerator;
    case OpKind::kSelectAndScatter:
      return decompose::SelectAndScatter;
    case OpKind::kTriangularSolve:
      return decompose::TriangularSolve;
    default:
      break;
  }
  if (kind >= OpKind::kChloAcos && kind <= OpKind::kChloTopK) {
    return decompose::Chlo;
  }
  if (kind >= OpKind::kAfterAll && kind <= OpKind::kSend) {
    return Collective;
  }
  return stablehlo::ExpectationOf(op) ? decompose::Expectation : nullptr;
}

}  // namespace

bool NeedsDecomposing(Operation* op) { return DecompositionOf(op) != nullptr; }

void DecomposeOps(mlir::func::FuncOp function) {
  Rewriter rewriter(function);
  std::vector<Operation*> pending;
  do {
    pending.clear();
    // Inner ops come first, so a recipe that copies a body finds it decomposed.
    function.walk([&](Operation* op) {
      if (NeedsDecomposing(op)) {
        pending.push_back(op);
      }
    });
    for (Operation* op : pending) {
      rewriter.Replace(op, DecompositionOf(op));
    }
  } while (!pending.empty());
}

}  // namespace weir::expand
