#include "compiler/bridge/tpu/replication.h"

#include <vector>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/dialect/tf/node.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using mlir::FailureOr;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;
using tf_device::ClusterOp;
using tf_device::ReplicateOp;

// The op of that type that alone uses `value`, perhaps through identities. Else null.
Operation* OnlyUser(Value value, llvm::StringRef op_type) {
  while (value.hasOneUse()) {
    Operation* user = *value.user_begin();
    if (tf::OpType(user) == op_type) return user;
    if (tf::OpType(user) != "Identity") break;
    value = user->getResult(0);
  }
  return nullptr;
}

void EraseIdentitiesBefore(Operation* op) {
  while (Operation* identity = tf::DefinedBy(op->getOperand(0), "Identity")) {
    op->setOperand(0, identity->getOperand(0));
    identity->erase();
  }
}

// The ops that cut a result of the cluster into parts, one for each replica, or none.
FailureOr<SmallVector<Operation*>> FindCuts(Value result, int64_t replicas) {
  SmallVector<Operation*> cuts;
  Operation* output = OnlyUser(result, "TPUReplicatedOutput");
  if (output == nullptr) return cuts;
  for (const Value copy : output->getResults()) {
    if (Operation* cut = OnlyUser(copy, "TPUPartitionedOutputV2")) cuts.push_back(cut);
  }
  if (cuts.empty()) return cuts;
  if (std::ssize(cuts) != replicas) {
    return cuts[0]->emitOpError("expected zero or ")
           << replicas << " 'TPUPartitionedOutput' op(s), instead got " << cuts.size();
  }
  for (Operation* cut : cuts) {
    if (cut->getNumResults() != cuts[0]->getNumResults()) {
      return cut->emitOpError("requires ") << cuts[0]->getNumResults() << " results";
    }
    EraseIdentitiesBefore(cut);
  }
  if (replicas > 1) EraseIdentitiesBefore(output);
  return cuts;
}

struct Inputs {
  SmallVector<Operation*> replicated;  // In the order of the arguments, so the packed come last.
  llvm::SetVector<Operation*> partitioned;
};

FailureOr<Inputs> FindInputs(ClusterOp cluster, int64_t replicas, int64_t cores) {
  llvm::SetVector<Value> captures;
  mlir::getUsedValuesDefinedAbove(cluster.getBodyRegion(), captures);

  Inputs inputs;
  llvm::SetVector<Operation*> replicated;
  for (const Value capture : captures) {
    if (Operation* input = tf::DefinedBy(capture, "TPUReplicatedInput")) replicated.insert(input);
    Operation* joined = tf::DefinedBy(capture, "TPUPartitionedInputV2");
    if (joined == nullptr) continue;
    if (joined->getNumOperands() != cores) {
      return joined->emitOpError("requires ")
             << cores << " operands but found " << joined->getNumOperands();
    }
    for (const Value part : joined->getOperands()) {
      if (Operation* input = tf::DefinedBy(part, "TPUReplicatedInput")) {
        replicated.insert(input);
        inputs.partitioned.insert(joined);
      }
    }
  }

  for (Operation* input : replicated) {
    const int64_t expected = Flag(input, kIsPacked) ? 1 : replicas;
    if (input->getNumOperands() != expected) {
      return input->emitOpError("requires ") << expected << " operands";
    }
  }
  inputs.replicated = replicated.takeVector();
  std::ranges::stable_partition(inputs.replicated,
                                [](Operation* input) { return !Flag(input, kIsPacked); });
  return inputs;
}

// Puts a `replicate` around the cluster and its partitioned inputs. It has no terminator yet.
ReplicateOp Enclose(ClusterOp cluster, const Inputs& inputs, int64_t replicas,
                    mlir::TypeRange types) {
  Values replicated;
  Values packed;
  SmallVector<int64_t> mirrored;
  for (const auto [index, input] : llvm::enumerate(inputs.replicated)) {
    llvm::append_range(Flag(input, kIsPacked) ? packed : replicated, input->getOperands());
    if (Flag(input, "is_mirrored_variable")) mirrored.push_back(static_cast<int64_t>(index));
  }
  mlir::OpBuilder builder(cluster);
  ReplicateOp replicate = Replicate(builder, cluster.getLoc(), replicas, replicated, packed, types);
  if (!mirrored.empty()) replicate->setAttr(kMirroredVariables, builder.getI64ArrayAttr(mirrored));

  // A partitioned input is copied, as another cluster may use it too.
  mlir::Block* body = replicate.getBody();
  builder.setInsertionPointToEnd(body);
  for (Operation* joined : inputs.partitioned) {
    mlir::replaceAllUsesInRegionWith(joined->getResult(0), builder.clone(*joined)->getResult(0),
                                     cluster.getBodyRegion());
    if (joined->use_empty()) joined->erase();
  }
  cluster->moveBefore(body, body->end());
  for (const auto [input, argument] : llvm::zip(inputs.replicated, body->getArguments())) {
    mlir::replaceAllUsesInRegionWith(input->getResult(0), argument, replicate.getBodyRegion());
  }
  return replicate;
}

// Any user but a TPUReplicatedOutput is there only to make the cluster run, and gets the first
// copy.
LogicalResult HandOutCopies(Value result, mlir::ValueRange copies) {
  for (mlir::OpOperand& use : llvm::make_early_inc_range(result.getUses())) {
    Operation* user = use.getOwner();
    use.set(copies.front());
    if (tf::OpType(user) != "TPUReplicatedOutput") continue;
    if (user->getNumResults() != copies.size()) {
      return user->emitOpError("requires ") << copies.size() << " results";
    }
    user->replaceAllUsesWith(copies);
  }
  return mlir::success();
}

// Replaces the replicas' cuts with one inside. `copies` holds each part's copies in a row.
Operation* MoveCutsInside(mlir::OpBuilder& builder, Value result, llvm::ArrayRef<Operation*> cuts,
                          mlir::ValueRange copies) {
  mlir::NamedAttrList attributes;
  for (const llvm::StringRef name : {kPartitionDims, kXlaSharding}) {
    if (const mlir::Attribute value = cuts[0]->getAttr(name)) attributes.set(name, value);
  }
  result.replaceAllUsesWith(copies.front());
  Operation* inner = tf::CreateOp(builder, cuts[0]->getLoc(), tf::OpType(cuts[0]),
                                  cuts[0]->getResultTypes(), result, attributes);
  Operation* output = cuts[0]->getOperand(0).getDefiningOp();
  for (const auto [replica, cut] : llvm::enumerate(cuts)) {
    for (mlir::OpResult part : cut->getResults()) {
      part.replaceAllUsesWith(copies[(part.getResultNumber() * cuts.size()) + replica]);
    }
    cut->erase();
  }
  output->erase();
  return inner;
}

}  // namespace

LogicalResult ReplicateCluster(ClusterOp cluster, int64_t replicas, int64_t cores) {
  if (replicas < 1) {
    return cluster.emitError("requires 'num_replicas' int attribute to be at least 1");
  }
  if (replicas > kMaxDevices) return cluster.emitError("has more replicas than ") << kMaxDevices;

  std::vector<SmallVector<Operation*>> cuts;
  SmallVector<mlir::Type> types;
  for (const Value result : cluster.getResults()) {
    const FailureOr<SmallVector<Operation*>> found = FindCuts(result, replicas);
    if (mlir::failed(found)) return mlir::failure();
    cuts.push_back(*found);
    if (found->empty()) {
      types.push_back(result.getType());
    } else {
      llvm::append_range(types, found->front()->getResultTypes());
    }
  }
  if (replicas == 1) return mlir::success();

  const FailureOr<Inputs> inputs = FindInputs(cluster, replicas, cores);
  if (mlir::failed(inputs)) return mlir::failure();
  ReplicateOp replicate = Enclose(cluster, *inputs, replicas, types);

  mlir::OpBuilder builder = mlir::OpBuilder::atBlockEnd(replicate.getBody());
  Values returned;
  for (const auto [result, of_result] : llvm::zip(cluster.getResults(), cuts)) {
    const mlir::ValueRange copies = replicate.getResults().drop_front(returned.size() * replicas);
    if (!of_result.empty()) {
      llvm::append_range(returned,
                         MoveCutsInside(builder, result, of_result, copies)->getResults());
      continue;
    }
    if (mlir::failed(HandOutCopies(result, copies.take_front(replicas)))) return mlir::failure();
    returned.push_back(result);
  }
  tf_device::ReturnOp::create(builder, cluster.getLoc(), returned);
  return mlir::success();
}

}  // namespace weir::tpu
