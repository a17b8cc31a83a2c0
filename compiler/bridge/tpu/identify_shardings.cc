// tf-tpu-sharding-identification: states on each cluster, and on its function, how its operands and
// results are spread over the cores of a replica.
//
// A value has the sharding of the partitioned op next to it, or else the one that the computation
// states, or else that of the value that it aliases. What is left is replicated under SPMD, and
// otherwise on the first core. SPMD is given up if a value lives on one core, or is cut along more
// dimensions than it has; then only the partitioned ops count.

#include <vector>

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/cluster_calls.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/bridge/tpu/sharding_search.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"

namespace weir::tpu {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::StringAttr;
using mlir::Value;
using mlir::func::FuncOp;
using tf_device::ClusterFuncOp;

constexpr llvm::StringLiteral kFunctionSharding = "mhlo.sharding";

// An argument or a result of the function.
struct Port {
  Value value;
  Operation* partitioned_op = nullptr;
  StringAttr sharding;
};

Port PortNextTo(Value value, Operation* partitioned_op) {
  const auto sharding =
      partitioned_op != nullptr ? partitioned_op->getAttrOfType<StringAttr>(kXlaSharding) : nullptr;
  return {
      .value = value, .partitioned_op = sharding ? partitioned_op : nullptr, .sharding = sharding};
}

Operation* PartitionedSource(Value operand) {
  if (Operation* read = tf::DefinedBy(operand, "ReadVariableOp")) operand = read->getOperand(0);
  return tf::DefinedBy(operand, "TPUPartitionedInputV2");
}

Operation* PartitionedDestination(Value result) {
  if (Operation* assignment = OnlyAssignment(result)) {
    return tf::DefinedBy(assignment->getOperand(0), "TPUPartitionedInputV2");
  }
  Operation* user = result.hasOneUse() ? *result.user_begin() : nullptr;
  return tf::OpType(user) == "TPUPartitionedOutputV2" ? user : nullptr;
}

// A sharding that cannot be read is passed on as it is, for tf-tpu-rewrite to report.
Sharding Decode(const Port& port) {
  const Result<Sharding> sharding = ParseSharding(port.sharding.getValue());
  return sharding.ok() ? *sharding : Sharding::Unknown();
}

bool CutsTooManyDimensions(const Port& port) {
  const auto type = llvm::dyn_cast<mlir::RankedTensorType>(port.value.getType());
  const Sharding sharding = Decode(port);
  const int64_t excess = type ? std::ssize(sharding.tiles()) - type.getRank() : 0;
  if (excess > 0 && port.partitioned_op != nullptr) {
    port.partitioned_op->emitError("tensor of type ")
        << type << " (rank=" << type.getRank() << ") sharded in " << excess
        << " extra dimension(s) by: " << ToString(sharding);
  }
  return excess > 0;
}

class Identifier {
 public:
  Identifier(ClusterFuncOp call, FuncOp function, mlir::SymbolTableCollection& symbols)
      : call_(call), function_(function), symbols_(symbols) {}

  LogicalResult Run() {
    const bool uses_spmd = Flag(call_, kUseSpmd);
    FindAtBorder();
    FindInComputation();
    if (mlir::failed(Complete(uses_spmd))) return mlir::failure();

    const auto is_maximal = [](const Port& port) { return Decode(port).maximal(); };
    if ((uses_spmd && llvm::any_of(ports_, is_maximal)) ||
        llvm::any_of(ports_, CutsTooManyDimensions)) {
      call_->setAttr(kUseSpmd, mlir::BoolAttr::get(call_.getContext(), false));
      FindAtBorder();
      if (mlir::failed(Complete(/*uses_spmd=*/false))) return mlir::failure();
    }
    Annotate();
    return mlir::success();
  }

 private:
  llvm::MutableArrayRef<Port> inputs() {
    return llvm::MutableArrayRef(ports_).take_front(call_.getNumOperands());
  }
  llvm::MutableArrayRef<Port> outputs() {
    return llvm::MutableArrayRef(ports_).drop_front(call_.getNumOperands());
  }

  void FindAtBorder() {
    ports_.clear();
    for (auto [argument, operand] : llvm::zip(function_.getArguments(), call_.getOperands())) {
      ports_.push_back(PortNextTo(argument, PartitionedSource(operand)));
    }
    for (auto [returned, result] :
         llvm::zip(function_.front().back().getOperands(), call_.getResults())) {
      ports_.push_back(PortNextTo(returned, PartitionedDestination(result)));
    }
  }

  void FindInComputation() {
    for (Port& port : inputs()) {
      if (!port.sharding) port.sharding = ShardingOfUses(port.value, symbols_);
    }
    for (Port& port : outputs()) {
      if (!port.sharding) port.sharding = ShardingOfSource(port.value, symbols_);
    }
  }

  LogicalResult ShareWithAliases() {
    for (auto [index, input] : llvm::enumerate(inputs())) {
      const auto alias = function_.getArgAttrOfType<mlir::IntegerAttr>(index, "tf.aliasing_output");
      if (!alias || alias.getValue().uge(outputs().size())) continue;
      Port& output = outputs()[alias.getValue().getZExtValue()];
      if (input.sharding && output.sharding && input.sharding != output.sharding) {
        return call_.emitOpError("arg#")
               << index << " is aliased to retval#" << alias.getValue().getZExtValue()
               << " but their sharding configurations don't match.";
      }
      input.sharding = output.sharding = input.sharding ? input.sharding : output.sharding;
    }
    return mlir::success();
  }

  LogicalResult Complete(bool uses_spmd) {
    if (mlir::failed(ShareWithAliases())) return mlir::failure();
    mlir::MLIRContext* context = call_.getContext();
    const StringAttr otherwise =
        uses_spmd ? StringAttr::get(context, ToProto(Sharding())) : MaximalSharding(context, 0);
    for (Port& port : ports_) {
      if (!port.sharding) port.sharding = otherwise;
    }
    return mlir::success();
  }

  // Returns the shardings, and adds them to `dictionaries`, which has an entry for each or is
  // empty.
  mlir::ArrayAttr Record(llvm::ArrayRef<Port> ports,
                         llvm::MutableArrayRef<mlir::DictionaryAttr> dictionaries) {
    llvm::SmallVector<mlir::Attribute> shardings;
    for (auto [port, dictionary] : llvm::zip(ports, dictionaries)) {
      mlir::NamedAttrList attributes(dictionary);
      attributes.set(kFunctionSharding, port.sharding);
      dictionary = attributes.getDictionary(call_.getContext());
      shardings.push_back(port.sharding);
    }
    return mlir::ArrayAttr::get(call_.getContext(), shardings);
  }

  void Annotate() {
    llvm::SmallVector<mlir::DictionaryAttr> arguments;
    function_.getAllArgAttrs(arguments);
    call_->setAttr(kInputShardings, Record(inputs(), arguments));
    function_.setAllArgAttrs(arguments);

    llvm::SmallVector<mlir::DictionaryAttr> results;
    function_.getAllResultAttrs(results);
    call_->setAttr(kOutputShardings, Record(outputs(), results));
    function_.setAllResultAttrs(results);
  }

  ClusterFuncOp call_;
  FuncOp function_;
  mlir::SymbolTableCollection& symbols_;
  std::vector<Port> ports_;
};

LogicalResult Run(mlir::ModuleOp module) {
  mlir::SymbolTableCollection symbols;
  return ForEachClusterCall(module, [&](ClusterFuncOp call, FuncOp function) {
    return mlir::failed(CoresPerReplica(call)) ? mlir::failure()
                                               : Identifier(call, function, symbols).Run();
  });
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateIdentifyShardingsPass() {
  return MakeModulePass(
      {"tf-tpu-sharding-identification", "State the shardings of clusters' operands and results"},
      Run);
}

}  // namespace weir::tpu
