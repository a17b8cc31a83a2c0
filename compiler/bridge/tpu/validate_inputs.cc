// tf-tpu-validate-inputs: reports what a graph asks of the bridge that cannot be done.
//
// It checks how many inputs and outputs the ops at a cluster's border have, that edges cross a
// border only there, that clusters hold no strings unless they may, and the shardings of their ops.

#include <string>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"
#include "runtime/kernels/text/wire_format.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using llvm::StringRef;
using mlir::failed;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;

// TensorFlow's messages start with either.
constexpr llvm::StringLiteral kCheck = "TF2XLA TPU bridge input check: ";
constexpr llvm::StringLiteral kOlderCheck = "TF/XLA TPU bridge input check: ";

bool IsBorder(Operation* op) {
  const StringRef type = tf::OpType(op);
  return type.starts_with("TPUReplicate") || type.starts_with("TPUPartitionedInput") ||
         type.starts_with("TPUPartitionedOutput");
}

// Whether `op` is a node that computes something, inside a cluster or outside.
bool IsRegular(Operation* op) {
  return !IsBorder(op) && tf::OpType(op) != "OutfeedEnqueueTuple" &&
         !llvm::isa<mlir::ModuleOp, mlir::func::FuncOp, mlir::func::ReturnOp, tf_executor::GraphOp,
                    tf_executor::IslandOp, tf_executor::YieldOp, tf_executor::FetchOp>(op);
}

// The ops that use what the island of `op` yields.
SmallVector<Operation*> Successors(Operation* op) {
  return llvm::to_vector(op->getParentOp()->getUsers());
}

SmallVector<Operation*> Predecessors(Operation* op) {
  SmallVector<Operation*> predecessors;
  for (const mlir::Value operand : op->getOperands()) {
    if (Operation* island = operand.getDefiningOp()) {
      island->walk([&](Operation* inner) { predecessors.push_back(inner); });
    }
  }
  return predecessors;
}

// `count` names the attribute of the metadata that says how many there must be.
LogicalResult CheckArity(Operation* border, Operation* metadata, StringRef count) {
  const bool is_input = tf::OpType(border).contains("Input");
  const StringRef side = is_input ? "inputs" : "outputs";
  const int64_t arity = is_input ? border->getNumOperands() : border->getNumResults();
  const int64_t expected = Number(metadata, count, 1);
  const bool is_packed = is_input && Flag(border, kIsPacked);
  if (arity == (is_packed ? 1 : expected)) return success();

  mlir::InFlightDiagnostic error = border->emitOpError(kCheck);
  if (is_packed) {
    error << "packed with number of inputs not 1. " << count << (count == kNumReplicas ? "" : "s");
  } else {
    error << "number of " << side << " inconsistent. " << count;
  }
  return error << "=" << expected << " no. of " << side << "=" << arity;
}

LogicalResult CheckInnerSide(Operation* border, Operation* metadata) {
  const bool is_input = tf::OpType(border) == "TPUReplicatedInput";
  const mlir::Attribute expected = metadata->getAttr(kTpuReplicate);
  for (Operation* op : is_input ? Successors(border) : Predecessors(border)) {
    const mlir::Attribute actual = op->getAttr(kTpuReplicate);
    if (!IsRegular(op) || actual == expected) continue;
    mlir::InFlightDiagnostic error = op->emitOpError(kCheck);
    error << border->getName().getStringRef() << " op has "
          << (is_input ? "successor" : "predecessor") << " op " << op->getName().getStringRef()
          << " with error: ";
    if (!actual) return error << "missing _tpu_replicate attr";
    return error << "invalid _tpu_replicate attr. Expected attr: " << expected
                 << ", Actual attr: " << actual;
  }
  return success();
}

LogicalResult CheckHostNeighbours(Operation* op) {
  const auto check = [&](llvm::ArrayRef<Operation*> neighbours, StringRef side, StringRef banned) {
    for (Operation* other : neighbours) {
      if (tf::OpType(other) != banned) continue;
      other->emitOpError(kCheck) << "non-cluster op = " << op->getName() << " has invalid " << side
                                 << " op = " << other->getName();
      return false;
    }
    return true;
  };
  return success(check(Predecessors(op), "predecessor", "TPUReplicatedInput") &&
                 check(Successors(op), "successor", "TPUReplicatedOutput"));
}

LogicalResult CheckSameCluster(Operation* op, Operation* successor) {
  const StringRef own = Text(op, kTpuReplicate);
  const StringRef other = Text(successor, kTpuReplicate);
  if (other.empty()) {
    successor->emitWarning(kCheck) << "cluster op = " << op->getName() << " with cluster = " << own
                                   << " has successor as non cluster op " << successor->getName();
  } else if (other != own) {
    return successor->emitOpError(kCheck)
           << "mismatch clusters tpu_replicate attr. Parent op " << op->getName()
           << " with cluster = " << own << " has successor cluster op " << successor->getName()
           << " with cluster = " << other;
  }
  return success();
}

bool MustBeCompiled(Operation* op, Operation* metadata) {
  const StringRef type = tf::OpType(op);
  if (IsBorder(op) || type.ends_with("PartitionedCall") ||
      llvm::is_contained({"Const", "While", "Assert", "XlaSetDynamicDimensionSize"}, type)) {
    return false;
  }
  const bool may_leave = Flag(metadata, kAllowSoftPlacement) || op->hasAttr(kOutsideCompilation);
  return !may_leave || Text(op, kDeviceAttribute).contains(kTpu);
}

LogicalResult CheckTypes(Operation* op, Operation* metadata) {
  const auto fits = [](mlir::Type type) { return IsDeviceType(type) || tf_type::IsResource(type); };
  if (!MustBeCompiled(op, metadata) ||
      (llvm::all_of(op->getOperandTypes(), fits) && llvm::all_of(op->getResultTypes(), fits))) {
    return success();
  }
  if (tf::OpType(op) != "Identity") {
    return op->emitOpError(kOlderCheck) << "found invalid op. Can't be both xla and non-xla";
  }
  op->emitWarning(kOlderCheck) << "found invalid op. " << op->getName()
                               << " can't be both xla and non-xla";
  return success();
}

// An OpSharding as it is written. A `Sharding` cannot hold the faults that are looked for here.
struct RawSharding {
  static RawSharding Read(std::string_view bytes) {
    constexpr uint64_t kTypeField = 1;
    constexpr uint64_t kDevicesField = 4;
    constexpr uint64_t kElementsField = 5;
    const Result<RawSharding> read = Capture([&] {
      RawSharding raw;
      for (const int64_t type : kernels::ReadNumbers(bytes, kTypeField)) raw.type = type;
      raw.devices = kernels::ReadNumbers(bytes, kDevicesField);
      kernels::ForEachDelimited(bytes, kElementsField,
                                [&](std::string_view element) { raw.elements.push_back(element); });
      return raw;
    });
    return read.ok() ? *read : RawSharding();
  }

  bool Is(Sharding::Kind kind) const { return type == static_cast<int64_t>(kind); }

  int64_t type = 0;
  std::vector<int64_t> devices;
  std::vector<std::string_view> elements;
};

StringRef ShardingOf(Operation* op) {
  return Text(op, op->hasAttr(kXlaSharding) ? StringRef(kXlaSharding) : "sharding");
}

LogicalResult CheckMaximalCores(Operation* op, int64_t cores) {
  std::vector<std::string_view> pending = {ShardingOf(op)};
  for (size_t next = 0; next < pending.size(); ++next) {
    const RawSharding sharding = RawSharding::Read(pending[next]);
    if (sharding.Is(Sharding::Kind::kTuple)) llvm::append_range(pending, sharding.elements);
    if (!sharding.Is(Sharding::Kind::kMaximal)) continue;
    if (sharding.devices.size() != 1) {
      return op->emitOpError(kOlderCheck)
             << "There must be exactly 1 device for MAXIMAL sharding. Number of devices assigned "
             << "are " << sharding.devices.size();
    }
    if (const int64_t core = sharding.devices[0]; core < 0 || core >= cores) {
      return op->emitOpError(kCheck)
             << "invalid sharding device " << core << " for num_cores_per_replica = " << cores;
    }
  }
  return success();
}

LogicalResult CheckTupleArity(Operation* op) {
  const RawSharding sharding = RawSharding::Read(ShardingOf(op));
  if (!sharding.Is(Sharding::Kind::kTuple) || sharding.elements.size() == op->getNumResults()) {
    return success();
  }
  return op->emitOpError(kCheck) << "invalid no. of tuple shardings " << sharding.elements.size()
                                 << " for arity = " << op->getNumResults();
}

class Validator {
 public:
  // Reports every faulty op, not just the first.
  LogicalResult Run(mlir::ModuleOp module) {
    module.walk([&](Operation* op) {
      if (tf::OpType(op) == "TPUReplicateMetadata") metadata_[Text(op, kTpuReplicate)] = op;
    });
    module.walk([&](Operation* op) { Check(op); });
    return success(is_valid_);
  }

 private:
  void Note(LogicalResult result) { is_valid_ &= mlir::succeeded(result); }

  void Check(Operation* op) {
    const StringRef cluster = Text(op, kTpuReplicate);
    Operation* metadata = cluster.empty() ? nullptr : metadata_.lookup(cluster);
    if (metadata != nullptr) Note(CheckTypes(op, metadata));
    if (IsRegular(op)) {
      Note(CheckNeighbours(op, metadata));
      if (metadata != nullptr) {
        Note(CheckMaximalCores(op, Number(metadata, kNumCoresPerReplica, 1)));
      }
      Note(CheckTupleArity(op));
    }
    if (Text(op, kCompileDeviceType) == kTpu) {
      Note(op->emitOpError(kCheck) << "found a single-core TPU graph");
    }
  }

  LogicalResult CheckNeighbours(Operation* op, Operation* metadata) {
    if (!op->hasAttr(kTpuReplicate)) return CheckHostNeighbours(op);
    if (Text(op, kTpuReplicate).empty()) {
      return op->emitOpError(kCheck) << "empty _tpu_replicate attr for op = " << op->getName();
    }
    for (Operation* predecessor : Predecessors(op)) {
      if (failed(CheckBorder(predecessor, metadata))) return mlir::failure();
    }
    for (Operation* successor : Successors(op)) {
      if (failed(IsRegular(successor) ? CheckSameCluster(op, successor)
                                      : CheckBorder(successor, metadata))) {
        return mlir::failure();
      }
    }
    return success();
  }

  // Looks at each border once, however many ops of the cluster it touches.
  LogicalResult CheckBorder(Operation* op, Operation* metadata) {
    if (metadata == nullptr || !IsBorder(op) || tf::OpType(op) == "TPUReplicateMetadata" ||
        !checked_.insert({op, metadata}).second) {
      return success();
    }
    if (tf::OpType(op).starts_with("TPUPartitioned")) {
      return CheckArity(op, metadata, kNumCoresPerReplica);
    }
    return mlir::failure(failed(CheckArity(op, metadata, kNumReplicas)) ||
                         failed(CheckInnerSide(op, metadata)));
  }

  llvm::StringMap<Operation*> metadata_;
  llvm::DenseSet<std::pair<Operation*, Operation*>> checked_;
  bool is_valid_ = true;
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateValidateInputsPass() {
  return MakeModulePass({"tf-tpu-validate-inputs", "Check what a graph asks of the TPU bridge"},
                        [](mlir::ModuleOp module) { return Validator().Run(module); });
}

}  // namespace weir::tpu
