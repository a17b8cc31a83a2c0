#include "compiler/bridge/tpu/sharding_search.h"

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/device_name.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/transforms/rewriting/launch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::tpu {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::StringAttr;
using mlir::Value;

// The ops whose operands all have the type of their result.
constexpr StringRef kShapePreserving[] = {"Abs",
                                          "Acos",
                                          "Acosh",
                                          "Asin",
                                          "Asinh",
                                          "Atan",
                                          "Atanh",
                                          "BesselI0e",
                                          "BesselI1e",
                                          "Ceil",
                                          "CheckNumerics",
                                          "CollectiveReduce",
                                          "Conj",
                                          "Cos",
                                          "Cosh",
                                          "Cross",
                                          "DataFormatDimMap",
                                          "DataFormatVecPermute",
                                          "Digamma",
                                          "Elu",
                                          "EluGrad",
                                          "Erf",
                                          "Erfc",
                                          "Exp",
                                          "Expm1",
                                          "FakeQuantWithMinMaxArgs",
                                          "FakeQuantWithMinMaxArgsGradient",
                                          "Floor",
                                          "Identity",
                                          "Inv",
                                          "Invert",
                                          "LeakyRelu",
                                          "LeakyReluGrad",
                                          "Lgamma",
                                          "Log",
                                          "Log1p",
                                          "LogSoftmax",
                                          "LogicalNot",
                                          "NcclAllReduce",
                                          "Neg",
                                          "OnesLike",
                                          "PreventGradient",
                                          "QuantizeAndDequantize",
                                          "RandomShuffle",
                                          "Reciprocal",
                                          "ReciprocalGrad",
                                          "Relu",
                                          "Relu6",
                                          "Relu6Grad",
                                          "ReluGrad",
                                          "Rint",
                                          "Round",
                                          "Rsqrt",
                                          "RsqrtGrad",
                                          "Selu",
                                          "SeluGrad",
                                          "Sigmoid",
                                          "SigmoidGrad",
                                          "Sign",
                                          "Sin",
                                          "Sinh",
                                          "Snapshot",
                                          "Softmax",
                                          "Softplus",
                                          "SoftplusGrad",
                                          "Softsign",
                                          "SoftsignGrad",
                                          "Sqrt",
                                          "SqrtGrad",
                                          "Square",
                                          "Tan",
                                          "Tanh",
                                          "TanhGrad",
                                          "ZerosLike"};
constexpr StringRef kBroadcasting[] = {"AddV2", "Mul", "Sub"};
constexpr StringRef kConverting[] = {"Cast", "ReadVariableOp", "XlaAllReduce"};

StringAttr ShardingOfPlacement(Operation* op) {
  const std::optional<int64_t> core = ReplicatedCore(Text(op, kDeviceAttribute));
  return core && *core < kMaxDevices ? MaximalSharding(op->getContext(), *core) : nullptr;
}

// The body of the function that `op` calls, or null.
mlir::Block* CalleeBody(Operation* op, mlir::SymbolTableCollection& symbols) {
  auto call = llvm::dyn_cast<mlir::CallOpInterface>(op);
  auto callee = llvm::dyn_cast_if_present<mlir::func::FuncOp>(
      call ? call.resolveCallableInTable(&symbols) : nullptr);
  return callee && callee.getBody().hasOneBlock() ? &callee.front() : nullptr;
}

bool HaveOneShape(Value a, Value b) {
  const auto first = llvm::dyn_cast<mlir::RankedTensorType>(a.getType());
  const auto second = llvm::dyn_cast<mlir::RankedTensorType>(b.getType());
  return first && second && first.getShape() == second.getShape();
}

// The values that a use makes of its value, and that can be cut as it is.
llvm::SmallVector<Value, 2> Continuations(mlir::OpOperand& use,
                                          mlir::SymbolTableCollection& symbols) {
  Operation* user = use.getOwner();
  const unsigned index = use.getOperandNumber();
  if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(user)) {
    return {loop.getCond().getArgument(index), loop.getBody().getArgument(index)};
  }
  if (mlir::Block* body = CalleeBody(user, symbols)) return {body->getArgument(index)};
  if (user->getNumResults() != 1) return {};

  const StringRef type = tf::OpType(user);
  const Value result = user->getResult(0);
  if (llvm::is_contained(kShapePreserving, type) || llvm::is_contained(kConverting, type) ||
      (llvm::is_contained(kBroadcasting, type) && HaveOneShape(use.get(), result))) {
    return {result};
  }
  return {};
}

// The reverse.
llvm::SmallVector<Value, 2> Origins(mlir::OpResult result, mlir::SymbolTableCollection& symbols) {
  Operation* op = result.getOwner();
  const unsigned index = result.getResultNumber();
  if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op)) {
    return {loop.getBody().front().back().getOperand(index)};
  }
  if (mlir::Block* body = CalleeBody(op, symbols)) return {body->back().getOperand(index)};

  const StringRef type = tf::OpType(op);
  if (llvm::is_contained(kShapePreserving, type) || llvm::is_contained(kBroadcasting, type)) {
    return op->getOperands();
  }
  return {};
}

}  // namespace

StringAttr ShardingOfUses(Value argument, mlir::SymbolTableCollection& symbols) {
  llvm::SetVector<Value> reached;
  reached.insert(argument);
  for (size_t next = 0; next < reached.size(); ++next) {
    for (mlir::OpOperand& use : reached[next].getUses()) {
      Operation* user = use.getOwner();
      if (tf::OpType(user) == "XlaSharding") return user->getAttrOfType<StringAttr>(kXlaSharding);
      if (const StringAttr placed = ShardingOfPlacement(user)) return placed;
      reached.insert_range(Continuations(use, symbols));
    }
  }
  return {};
}

StringAttr ShardingOfSource(Value result, mlir::SymbolTableCollection& symbols) {
  llvm::DenseSet<Value> seen;
  llvm::SmallVector<Value> pending = {result};
  while (!pending.empty()) {
    const auto value = llvm::dyn_cast<mlir::OpResult>(pending.pop_back_val());
    if (!value || !seen.insert(value).second) continue;
    Operation* op = value.getOwner();
    const auto stated = op->getAttrOfType<StringAttr>(kXlaSharding);
    if (stated || tf::OpType(op) == "XlaSharding") return stated;
    if (const StringAttr placed = ShardingOfPlacement(op)) return placed;
    llvm::append_range(pending, Origins(value, symbols));
  }
  return {};
}

StringAttr MaximalSharding(mlir::MLIRContext* context, int64_t core) {
  return StringAttr::get(context, ToProto(Sharding::Maximal(core)));
}

}  // namespace weir::tpu
