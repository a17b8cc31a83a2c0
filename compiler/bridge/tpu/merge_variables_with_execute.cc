// tf-tpu-merge-variables-with-execute: lets an execute op read and update the variables on its
// device itself, so that it can do so in place.
//
//   %x = "tf.ReadVariableOp"(%v)
//   %y = "tf.TPUExecute"(%x, %key)      =>    "tf.TPUExecuteAndUpdateVariables"(%v, %key)
//   "tf.AssignVariableOp"(%v, %y)
//
// A read or an assignment stays if an op between it and the execute op may use the same variable.

#include <vector>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/cluster_calls.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/resource_uses.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using mlir::Operation;
using mlir::Value;
using tf_device::LaunchOp;
using tf_device::ParallelExecuteOp;
using OpSet = llvm::DenseSet<Operation*>;

// Those of `accesses` that no op before them in `path` may share a variable with.
template <typename Path>
OpSet Unobstructed(OpSet accesses, Path path) {
  OpSet clear;
  llvm::DenseSet<ResourceId> used;
  for (Operation& op : path) {
    if (accesses.empty() || used.contains(nullptr)) break;
    if (accesses.erase(&op)) {
      const ResourceId id = ResourceOf(op.getOperand(0));
      if (id != nullptr && !used.contains(id)) clear.insert(&op);
    }
    op.walk([&](Operation* inner) {
      for (const Value operand : inner->getOperands()) {
        if (tf_type::IsResource(operand.getType())) used.insert(ResourceOf(operand));
      }
    });
  }
  return clear;
}

struct Variable {
  int64_t input = 0;
  int64_t output = -1;
  Operation* read = nullptr;
  Operation* assignment = nullptr;
};

class Merger {
 public:
  explicit Merger(LaunchOp launch)
      : launch_(launch),
        execute_(&launch.getBody()->front()),
        whole_(llvm::isa<ParallelExecuteOp>(launch->getParentOp()) ? launch->getParentOp()
                                                                   : launch) {}

  mlir::LogicalResult Run() {
    if (!FindReads() || !FindAssignments() || variables_.empty()) return mlir::success();
    for (mlir::OpOperand& operand : execute_->getOpOperands()) {
      if (!tf_type::IsResource(operand.get().getType())) continue;
      return execute_->emitError("operand #")
             << operand.getOperandNumber()
             << " is a resource that was neither read nor written to; this resource potentially "
                "failed to be hoisted";
    }
    Merge();
    return mlir::success();
  }

 private:
  // Inside a `replicate`, each replica's variables are on its device.
  bool IsOnDevice(Value handle) {
    const llvm::StringRef device = DeviceOfVariable(handle);
    return llvm::isa<tf_device::ReplicateOp>(whole_->getParentOp()) ||
           (!device.empty() && device == launch_.getDevice()) || IsComposite(device);
  }

  // These two return false if a variable is passed twice, which rules out any merging.
  bool FindReads() {
    OpSet reads;
    for (const auto [index, operand] : llvm::enumerate(execute_->getOperands())) {
      Operation* read = tf::DefinedBy(operand, "ReadVariableOp");
      if (read == nullptr || read->getBlock() != whole_->getBlock() ||
          !IsOnDevice(read->getOperand(0))) {
        continue;
      }
      const Variable variable = {.input = static_cast<int64_t>(index), .read = read};
      if (!variables_.insert({read->getOperand(0), variable}).second) return false;
      reads.insert(read);
    }
    const OpSet clear = Unobstructed(
        reads, llvm::reverse(llvm::make_range(whole_->getBlock()->begin(), whole_->getIterator())));
    variables_.remove_if([&](const auto& entry) { return !clear.contains(entry.second.read); });
    return true;
  }

  bool FindAssignments() {
    const mlir::ValueRange outputs = whole_ == launch_
                                         ? mlir::ValueRange(launch_.getResults())
                                         : ResultsOfRegion(*launch_->getParentRegion());
    OpSet assignments;
    for (const auto [index, output] : llvm::enumerate(outputs)) {
      Operation* assignment = OnlyAssignment(output);
      if (assignment == nullptr || !variables_.contains(assignment->getOperand(0))) continue;
      Variable& variable = variables_[assignment->getOperand(0)];
      if (variable.assignment != nullptr) return false;
      variable.assignment = assignment;
      variable.output = static_cast<int64_t>(index);
      assignments.insert(assignment);
    }
    const OpSet clear = Unobstructed(
        assignments, llvm::make_range(++whole_->getIterator(), whole_->getBlock()->end()));
    for (Variable& variable : llvm::make_second_range(variables_)) {
      if (!clear.contains(variable.assignment)) {
        variable = {.input = variable.input, .read = variable.read};
      }
    }
    return true;
  }

  // Replaces the op in the launch with one that has the variables, and lacks their results.
  void ReplaceExecute() {
    Values operands = execute_->getOperands();
    SmallVector<int64_t> inputs;
    SmallVector<int64_t> outputs;
    for (const auto& [handle, variable] : variables_) {
      operands[variable.input] = handle;
      inputs.push_back(variable.input);
      outputs.push_back(variable.output);
    }
    Values kept = execute_->getResults();
    for (const int64_t output : outputs) {
      if (output >= 0) kept[output] = nullptr;
    }
    llvm::erase(kept, nullptr);

    TfBuilder builder(execute_);
    Operation* merged =
        builder.Node("TPUExecuteAndUpdateVariables", mlir::ValueRange(kept).getTypes(), operands,
                     {builder.getNamedAttr(kReadIndices, builder.getI64ArrayAttr(inputs)),
                      builder.getNamedAttr(kUpdateIndices, builder.getI64ArrayAttr(outputs))});
    for (auto [from, to] : llvm::zip(kept, merged->getResults())) from.replaceAllUsesWith(to);
    launch_.getBody()->back().setOperands(merged->getResults());
    execute_->erase();
  }

  void Merge() {
    for (const Variable& variable : llvm::make_second_range(variables_)) {
      if (variable.assignment != nullptr) variable.assignment->erase();
    }
    const bool is_parallel = whole_ != launch_;
    Operation* exit = launch_->getBlock()->getTerminator();
    if (is_parallel) {
      BypassResults(whole_);
      exit->setOperands({});
    }
    BypassResults(launch_);
    ReplaceExecute();
    Operation* launch = RefreshResults(launch_);
    if (is_parallel) {
      exit->setOperands(launch->getResults());
      RefreshResults(whole_);
    }
    for (const Variable& variable : llvm::make_second_range(variables_)) {
      if (variable.read->use_empty()) variable.read->erase();
    }
  }

  LaunchOp launch_;
  Operation* execute_;
  Operation* whole_;  // The launch, or the `parallel_execute` around it.
  llvm::MapVector<Value, Variable> variables_;
};

mlir::LogicalResult Run(mlir::ModuleOp module) {
  std::vector<LaunchOp> launches;
  module.walk([&](LaunchOp launch) {
    const bool is_alone = !llvm::isa<ParallelExecuteOp>(launch->getParentOp()) ||
                          WrappedOp(*launch->getParentRegion()) != nullptr;
    if (is_alone && tf::OpType(WrappedOp(launch.getBodyRegion())) == "TPUExecute") {
      launches.push_back(launch);
    }
  });
  return mlir::success(
      llvm::all_of(launches, [](LaunchOp launch) { return Merger(launch).Run().succeeded(); }));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateMergeVariablesWithExecutePass() {
  return MakeModulePass(
      {"tf-tpu-merge-variables-with-execute", "Let execute ops read and update variables in place"},
      Run);
}

}  // namespace weir::tpu
