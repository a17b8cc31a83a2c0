#include "compiler/bridge/spmd/replicas_to_calls.h"

#include <string>
#include <vector>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/builder/collectives.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "mlir/IR/IRMapping.h"
#include "runtime/collectives/replicated_call.h"

namespace weir::spmd {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using tf_device::ClusterFuncOp;
using tf_device::ReplicateOp;

constexpr char kShardingOp[] = "XlaSharding";
constexpr char kOpShardingAttribute[] = "_XlaSharding";

// Makes a sharding that is only an attribute into an op, which survives the passes to come.
void Annotate(Value value, mlir::StringAttr sharding, Operation* place) {
  if (!sharding || !llvm::isa<mlir::TensorType>(value.getType())) return;
  const Result<Sharding> parsed = ParseSharding(sharding.getValue());
  if (parsed.ok() && !parsed->tiled()) return;

  TfBuilder builder(place);
  const Value annotated =
      builder.Op(kShardingOp, value.getType(), value, builder.getNamedAttr("sharding", sharding));
  value.replaceAllUsesExcept(annotated, annotated.getDefiningOp());
}

void PrepareFunction(FuncOp function) {
  if (function.isPublic() || function.isExternal()) return;

  function.setPublic();
  function.walk([](Operation* op) {
    if (op->getNumResults() != 1 || tf::OpType(op) == kShardingOp) return;
    Annotate(op->getResult(0), op->getAttrOfType<mlir::StringAttr>(kOpShardingAttribute),
             op->getNextNode());
  });
  for (const mlir::BlockArgument argument : function.getArguments()) {
    const auto sharding = function.getArgAttrOfType<mlir::StringAttr>(argument.getArgNumber(),
                                                                      hlo::kShardingAttribute);
    Annotate(argument, sharding, &function.front().front());
  }
}

// `replicas` maps the values around `cluster` to those of each replica, and gains its results.
void EmitCall(ClusterFuncOp cluster, llvm::MutableArrayRef<mlir::IRMapping> replicas,
              mlir::OpBuilder& builder) {
  std::vector<Value> operands;
  std::vector<mlir::Type> types;
  for (const mlir::IRMapping& replica : replicas) {
    for (const Value value : cluster.getArgs()) operands.push_back(replica.lookupOrDefault(value));
    llvm::append_range(types, cluster.getResultTypes());
  }
  const auto cores = cluster->getAttrOfType<mlir::IntegerAttr>("num_cores_per_replica");
  Operation* call =
      tf::CreateOp(builder, cluster.getLoc(), collectives::kReplicatedCallOp, types, operands,
                   {builder.getNamedAttr(collectives::kFunctionAttribute, cluster.getFuncAttr()),
                    builder.getNamedAttr(collectives::kReplicasAttribute,
                                         builder.getI64IntegerAttr(std::ssize(replicas))),
                    builder.getNamedAttr(collectives::kPartitionsAttribute,
                                         cores ? cores : builder.getI64IntegerAttr(1))});

  const size_t count = cluster.getNumResults();
  for (const auto& [i, replica] : llvm::enumerate(replicas)) {
    replica.map(cluster.getResults(), call->getResults().slice(i * count, count));
  }
}

// The replicas go in step: all have read their variables before any writes one.
void Unroll(ReplicateOp replicate) {
  const size_t count = replicate.getN();
  mlir::Block& body = replicate.getBodyRegion().front();
  const size_t replicated = replicate.getReplicatedInputs().size() / count;
  std::vector<mlir::IRMapping> replicas(count);
  for (const auto& [i, replica] : llvm::enumerate(replicas)) {
    for (size_t argument = 0; argument < replicated; ++argument) {
      replica.map(body.getArgument(argument),
                  replicate.getReplicatedInputs()[argument * count + i]);
    }
    replica.map(body.getArguments().drop_front(replicated), replicate.getPackedInputs());
  }

  mlir::OpBuilder builder(replicate);
  for (Operation& op : body.without_terminator()) {
    if (auto cluster = llvm::dyn_cast<ClusterFuncOp>(op)) {
      EmitCall(cluster, replicas, builder);
    } else {
      for (mlir::IRMapping& replica : replicas) builder.clone(op, replica);
    }
  }
  for (mlir::OpResult result : replicate->getResults()) {
    const size_t index = result.getResultNumber();
    result.replaceAllUsesWith(
        replicas[index % count].lookupOrDefault(body.back().getOperand(index / count)));
  }
  replicate.erase();
}

void CallOnce(ClusterFuncOp cluster) {
  mlir::IRMapping replica;
  mlir::OpBuilder builder(cluster);
  EmitCall(cluster, replica, builder);
  for (Value result : cluster.getResults()) result.replaceAllUsesWith(replica.lookup(result));
  cluster.erase();
}

// A fault in compiling fails the call itself, so the status that is asked for is always good.
void ReplaceCompilationResult(Operation* op) {
  op->replaceAllUsesWith(mlir::ValueRange(TfBuilder(op).Constant(Tensor::Scalar(std::string()))));
  op->erase();
}

mlir::LogicalResult Run(mlir::ModuleOp module) {
  const mlir::SymbolTable symbols(module);
  std::vector<FuncOp> functions;
  module.walk([&](ClusterFuncOp op) { functions.push_back(symbols.lookup<FuncOp>(op.getFunc())); });
  llvm::for_each(functions, PrepareFunction);

  module.walk(Unroll);
  module.walk(CallOnce);
  module.walk([](Operation* op) {
    if (tf::OpType(op) == "TPUCompilationResult") ReplaceCompilationResult(op);
  });
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateReplicasToCallsPass() {
  return MakeModulePass(
      {"tf-replicas-to-calls", "Turns replicated clusters into calls on logical devices"}, Run);
}

}  // namespace weir::spmd
