// tf-mark-ops-for-outside-compilation: finds the ops of each cluster that a device cannot run. If
// the cluster allows soft placement it marks them for the host, and otherwise it reports them.
//
//   "tf.AsString"(%x)  =>  "tf.AsString"(%x) {_xla_outside_compilation = "auto0"}
//
// A variant cannot travel between host and device, so all the ops on one go together.

#include <string>
#include <vector>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/host_marks.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/ops/op_def.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"

namespace weir::tpu {
namespace {

using llvm::StringRef;
using mlir::Operation;
using tf_device::ClusterOp;

// XLA compiles these, though Weir has no lowering for them or does not know them.
constexpr StringRef kCompiledPrefixes[] = {"Xla",
                                           "_XlaHostCompute",
                                           "Infeed",
                                           "Outfeed",
                                           "Collective",
                                           "Stateless",
                                           "Resource",
                                           "TensorList",
                                           "TensorArray",
                                           "Stack",
                                           "AssignVariable",
                                           "AssignAddVariable",
                                           "AssignSubVariable",
                                           "TPUPartitioned"};
constexpr StringRef kCompiledOps[] = {"AllToAll",
                                      "ApproxTopK",
                                      "BroadcastGradientArgs",
                                      "CrossReplicaSum",
                                      "DynamicPartition",
                                      "EmptyTensorList",
                                      "InplaceAdd",
                                      "ListDiff",
                                      "Multinomial",
                                      "NonMaxSuppressionV3",
                                      "NonMaxSuppressionV4",
                                      "ParameterizedTruncatedNormal",
                                      "RandomShuffle",
                                      "RandomStandardNormal",
                                      "RandomUniform",
                                      "RandomUniformInt",
                                      "ReadVariableOp",
                                      "RecvTPUEmbeddingActivations",
                                      "RngReadAndSkip",
                                      "SendTPUEmbeddingGradients",
                                      "SymbolicGradient",
                                      "TruncatedNormal",
                                      "Unique",
                                      "VariableShape",
                                      "Where",
                                      "Yield"};

bool HoldsStrings(mlir::Type type) {
  const mlir::Type held = tf_type::SubtypeOf(type);
  return tf::DTypeOf(held ? held : type) == DType::kString;
}

bool IsCompilable(Operation* op) {
  const StringRef type = tf::OpType(op);
  // A device drops its assertions, which is cheaper than a trip to the host.
  if (type.empty() || type == "Assert") return true;
  if (llvm::any_of(op->getOperandTypes(), HoldsStrings) ||
      llvm::any_of(op->getResultTypes(), HoldsStrings)) {
    return false;
  }
  const ops::OpDef* definition = tf::DefinitionOf(op);
  return (definition != nullptr && definition->lower_fn()) || IsRegionControlFlow(op) ||
         llvm::is_contained(kCompiledOps, type) ||
         llvm::any_of(kCompiledPrefixes,
                      [&](StringRef prefix) { return type.starts_with(prefix); }) ||
         type.ends_with("Grad") || type.contains("Backprop");
}

void MarkUncompilable(ClusterOp cluster) {
  int64_t count = 0;
  cluster.getBody()->walk([&](Operation* op) {
    if (!IsCompilable(op)) MarkForHost(op, "auto" + std::to_string(count++));
  });
}

mlir::LogicalResult ReportUncompilable(ClusterOp cluster) {
  bool found = false;
  cluster.getBody()->walk([&](Operation* op) {
    if (IsCompilable(op) || RunsOnHost(op)) return;
    op->emitOpError(
        "isn't compilable for TPU device. enable soft_device_placement option to run on CPU");
    found = true;
  });
  return mlir::failure(found);
}

void SpreadOverVariants(ClusterOp cluster) {
  std::vector<Operation*> pending;
  cluster.getBody()->walk([&](Operation* op) {
    if (IsMarkedForHost(op)) pending.push_back(op);
  });
  const auto take = [&](Operation* op) {
    if (op == nullptr || op->hasTrait<mlir::OpTrait::IsTerminator>() || RunsOnHost(op) ||
        !cluster->isProperAncestor(op)) {
      return;
    }
    MarkForHost(op, "auto");
    pending.push_back(op);
  };

  while (!pending.empty()) {
    Operation* marked = pending.back();
    pending.pop_back();
    marked->walk([&](Operation* op) {
      for (const mlir::Value operand : op->getOperands()) {
        if (tf_type::IsVariant(operand.getType())) take(operand.getDefiningOp());
      }
      for (const mlir::Value result : op->getResults()) {
        if (tf_type::IsVariant(result.getType())) llvm::for_each(result.getUsers(), take);
      }
    });
  }
}

mlir::WalkResult Mark(ClusterOp cluster) {
  if (Flag(cluster, kAllowSoftPlacement)) {
    MarkUncompilable(cluster);
  } else if (mlir::failed(ReportUncompilable(cluster))) {
    return mlir::WalkResult::interrupt();
  }
  SpreadOverVariants(cluster);
  return mlir::WalkResult::advance();
}

mlir::LogicalResult Run(mlir::ModuleOp module) {
  if (module.walk(Mark).wasInterrupted()) return mlir::failure();
  module.walk([](Operation* op) {
    if (IsMarkedForHost(op) && RunsOnHost(op->getParentOp())) op->removeAttr(kOutsideCompilation);
  });
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateMarkHostOpsPass() {
  return MakeModulePass(
      {"tf-mark-ops-for-outside-compilation", "Mark the ops of clusters that only a host can run"},
      Run);
}

}  // namespace weir::tpu
