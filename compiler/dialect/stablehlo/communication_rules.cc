// Typing rules of collectives, tokens and transfers.

#include <cstdint>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {
namespace {

// A group may be filled up with this in place of a process.
constexpr int64_t kNoProcess = -1;
// One number can stand for a matrix of any size.
constexpr int64_t kMostIds = 1 << 20;

// The processes in column `column` of `matrix`, or in all columns if it is negative, must differ.
void RequireDistinct(mlir::DenseIntElementsAttr matrix, int64_t column, const char* role) {
  Require(matrix.size() <= kMostIds, role, " has more than ", kMostIds, " ids");
  const int64_t width = matrix.getType().getDimSize(1);
  llvm::SmallVector<int64_t> processes;
  int64_t position = 0;
  for (const int64_t process : matrix.getValues<int64_t>()) {
    Require(process >= (column < 0 ? kNoProcess : 0), role, " has the negative id ", process);
    if (process != kNoProcess && (column < 0 || position % width == column)) {
      processes.push_back(process);
    }
    ++position;
  }
  llvm::array_pod_sort(processes.begin(), processes.end());
  Require(std::adjacent_find(processes.begin(), processes.end()) == processes.end(), role,
          " has an id twice");
}

// The size of a group, or kDynamic if it is all the processes there are.
int64_t CheckGroups(Typing& op) {
  auto groups = op.Get<mlir::DenseIntElementsAttr>("replica_groups");
  Require(groups.getType().getRank() == 2, "replica_groups must be a matrix");
  RequireDistinct(groups, -1, "replica_groups");
  auto channel = op.Get<ChannelHandleAttr>("channel_handle");
  const bool has_channel = channel && channel.getHandle() > 0;
  const bool global_ids = op->hasAttr("use_global_device_ids");
  Require(has_channel || !global_ids, "use_global_device_ids needs a positive channel");
  // With a channel but local ids, a group spans every partition of its replicas.
  return groups.empty() || (has_channel && !global_ids) ? kDynamic : groups.getType().getDimSize(1);
}

int64_t Split(int64_t size, int64_t parts) {
  if (size == kDynamic || parts == kDynamic) {
    return kDynamic;
  }
  Require(size % parts == 0, "a dimension of ", size, " cannot be split in ", parts);
  return size / parts;
}

// The number of operands that are data, which is all but a dynamic root.
int DataCount(Typing& op) {
  const int roots = op->hasAttr("has_dynamic_root") ? 1 : 0;
  op.RequireOperandsAtLeast(1 + roots);
  const int count = op.operand_count() - roots;
  if (roots > 0) {
    op.RequireIndexVector(count, count, "the roots");
  }
  return count;
}

void RequireToken(Typing& op, int operand) {
  Require(llvm::isa<TokenType>(op.operand(operand).getType()), "operand ", operand,
          " must be a token");
}

void YieldToken(Typing& op) { op.Yield(mlir::Type(TokenType::get(op.getContext()))); }

}  // namespace

void AllGather(Typing& op) {
  const int64_t group_size = CheckGroups(op);
  for (int operand = 0; operand < DataCount(op); ++operand) {
    Sizes shape = op.shape(operand);
    int64_t& size = shape[op.Axis("all_gather_dim", op.rank(operand))];
    size = Times(size, group_size);
    op.Yield(shape, op.element(operand));
  }
}

void AllReduce(Typing& op) {
  CheckGroups(op);
  for (int operand = 0; operand < DataCount(op); ++operand) {
    op.Yield(op.shape(operand), op.RequireCombiner(0, op.element(operand)).front());
  }
}

void AllToAll(Typing& op) {
  const int64_t parts = op.Integer("split_count");
  Require(parts > 0, "split_count must be positive");
  Merge(parts, CheckGroups(op), "split_count and the size of a group");
  for (int operand = 0; operand < DataCount(op); ++operand) {
    Sizes shape = op.shape(operand);
    int64_t& split = shape[op.Axis("split_dimension", op.rank(operand))];
    int64_t& joined = shape[op.Axis("concat_dimension", op.rank(operand))];
    split = Split(split, parts);
    joined = Times(joined, parts);
    op.Yield(shape, op.element(operand));
  }
}

void ReduceScatter(Typing& op) {
  Sizes shape = op.shape();
  int64_t& size = shape[op.Axis("scatter_dimension", op.rank())];
  size = Split(size, CheckGroups(op));
  op.Yield(shape, op.RequireCombiner(0, op.element()).front());
}

void CollectiveBroadcast(Typing& op) {
  CheckGroups(op);
  op.Yield(op->getOperands().take_front(DataCount(op)).getTypes());
}

void CollectivePermute(Typing& op) {
  auto pairs = op.Get<mlir::DenseIntElementsAttr>("source_target_pairs");
  Require(pairs.getType().getRank() == 2 && pairs.getType().getDimSize(1) == 2,
          "source_target_pairs must be a matrix of two columns");
  RequireDistinct(pairs, 0, "the list of sources");
  RequireDistinct(pairs, 1, "the list of targets");
  Identity(op);
}

void ProcessId(Typing& op) {
  op.Yield({}, mlir::IntegerType::get(op.getContext(), 32, mlir::IntegerType::Unsigned));
}

void AsyncStart(Typing& op) {
  const bool has_arguments = op->getRegion(0).getNumArguments() > 0;
  const mlir::TypeRange operands = op->getOperandTypes();
  const llvm::SmallVector<mlir::Type> types(
      op.RequireRegion(0, has_arguments ? operands : mlir::TypeRange()));
  Require(op->getRegion(0).front().getOperations().size() == 2, "the body must be one op");
  op.Yield(mlir::Type(FutureType::get(op.getContext(), types)));
}

void AsyncDone(Typing& op) {
  auto future = llvm::dyn_cast<FutureType>(op.operand().getType());
  Require(future != nullptr, "the operand must be a future");
  op.Yield(future.getTypes());
}

void JoinTokens(Typing& op) {
  for (int operand = 0; operand < op.operand_count(); ++operand) {
    RequireToken(op, operand);
  }
  YieldToken(op);
}

void Transmit(Typing& op) {
  op.RequireOperandsAtLeast(1);
  RequireToken(op, op.operand_count() - 1);
  YieldToken(op);
}

void Receive(Typing& op) {
  RequireToken(op, 0);
  for (int result = 0; result + 1 < static_cast<int>(op->getNumResults()); ++result) {
    op.Yield(mlir::Type(op.declared(result)));
  }
  YieldToken(op);
}

}  // namespace weir::stablehlo::rules
