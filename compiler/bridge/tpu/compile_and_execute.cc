// tf-tpu-rewrite: replaces each cluster with the ops that compile it and run it on each core.
//
//   %y = "tf_device.cluster_func"(%x)  =>  %status, %key:2 = launch(CPU) "tf._TPUCompileMlir"
//                                          launch(CPU) "tf.TPUCompileSucceededAssert"(%status)
//                                          %t:2 = "tf.Split"(%x)
//                                          %u:2 = parallel_execute
//                                            launch(TPU:0) "tf.TPUExecute"(%t#0, %key#0)
//                                            launch(TPU:1) "tf.TPUExecute"(%t#1, %key#1)
//                                          %y = "tf.Concat"(%u#0, %u#1)
//
// With `tpu-compile-metadata-debug`, the compile op's metadata is text, for people to read.

#include <string>
#include <vector>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/cluster_calls.h"
#include "compiler/bridge/tpu/compile_metadata.h"
#include "compiler/bridge/tpu/core_ports.h"
#include "compiler/bridge/tpu/module_text.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "compiler/transforms/rewriting/launch.h"

namespace weir::tpu {
namespace {

using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::failed;
using mlir::failure;
using mlir::FailureOr;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Value;
using mlir::func::FuncOp;
using tf_device::ClusterFuncOp;
using tf_device::ParallelExecuteOp;

constexpr llvm::StringLiteral kVersions = "tf.versions";

// A module of the function, as `main`, and of all that it reaches.
FailureOr<std::string> ProgramOf(FuncOp entry, const mlir::SymbolTable& symbols) {
  const mlir::Attribute versions = entry->getParentOp()->getAttr(kVersions);
  if (!versions) return entry->getParentOp()->emitError("requires attribute 'tf.versions'");
  mlir::OwningOpRef<mlir::ModuleOp> program =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(entry.getContext()), "module_unknown_graph");
  program.get()->setAttr(kVersions, versions);

  llvm::SetVector<Operation*> functions;
  functions.insert(entry);
  for (size_t next = 0; next < functions.size(); ++next) {
    auto function = llvm::cast<FuncOp>(functions[next]);
    function.walk([&](Operation* op) { functions.insert_range(CalleesOf(op, symbols)); });
    FuncOp copy = function.clone();
    if (next == 0) {
      copy.setName("main");
      copy.setPublic();
    } else {
      copy.setPrivate();
    }
    program->push_back(copy);
  }
  return ModuleText(*program);
}

// The partitioned ops must touch the cluster, as they disappear into its cores.
LogicalResult CheckPartitionedOps(ClusterFuncOp call, Operation* whole) {
  for (Operation* user : whole->getUsers()) {
    for (Operation* later : user->getUsers()) {
      if (tf::OpType(later) != "TPUPartitionedOutputV2") continue;
      return later->emitError("Input of TPUPartitionedOutputV2 must be in tpu computation.");
    }
  }
  for (const Value operand : call.getOperands()) {
    if (!operand.getDefiningOp()) continue;
    for (const Value earlier : operand.getDefiningOp()->getOperands()) {
      if (Operation* joined = tf::DefinedBy(earlier, "TPUPartitionedInputV2")) {
        return joined->emitError("Output of TPUPartitionedInputV2 must be in tpu computation.");
      }
    }
  }
  return success();
}

void NameDevices(tf_device::ReplicateOp replicate, const DeviceAssignment& devices) {
  mlir::Builder builder(replicate);
  mlir::NamedAttrList aliases;
  for (const int64_t core : llvm::seq(std::ssize(devices.cores.front()))) {
    SmallVector<mlir::Attribute> cores;
    SmallVector<mlir::Attribute> hosts;
    for (const std::vector<DeviceName>& replica : devices.cores) {
      cores.push_back(builder.getStringAttr(replica[core].ToString()));
      hosts.push_back(builder.getStringAttr(replica[core].Host().ToString()));
    }
    aliases.set(CoreAlias(core), builder.getArrayAttr(cores));
    aliases.set(HostAlias(core), builder.getArrayAttr(hosts));
  }
  replicate.setDevicesAttr(aliases.getDictionary(replicate.getContext()));
}

// Rewrites one cluster, together with the `parallel_execute` that holds its host programs, if any.
class Rewriter {
 public:
  Rewriter(ClusterFuncOp call, Operation* whole, DeviceAssignment devices)
      : call_(call), whole_(whole), devices_(std::move(devices)), builder_(whole) {}

  // `statuses` are the cluster's TPUCompilationResult ops.
  void Compile(llvm::StringRef program, llvm::StringRef metadata, ArrayRef<Operation*> statuses) {
    Values shapes;
    for (const Value operand : call_.getOperands()) {
      const auto type = llvm::dyn_cast<mlir::TensorType>(operand.getType());
      if (type && type.hasStaticShape()) continue;
      const auto sizes =
          mlir::RankedTensorType::get(mlir::ShapedType::kDynamic, builder_.getI64Type());
      shapes.push_back(builder_.Op("Shape", sizes, operand));
    }
    mlir::MLIRContext* context = call_.getContext();
    SmallVector<mlir::Type> types = {
        mlir::RankedTensorType::get({}, tf::ElementType(DType::kString, context))};
    types.append(cores(), ProgramKeyType(context));
    compile_ =
        Launch(builder_.Node("_TPUCompileMlir", types, shapes,
                             {builder_.getNamedAttr("mlir_module", builder_.getStringAttr(program)),
                              builder_.getNamedAttr("metadata", builder_.getStringAttr(metadata))}),
               devices_.compiler.ToString());

    whole_->walk([&](Operation* op) {
      if (tf::OpType(op) != "_XlaCompileMlirPlaceholderProgramKey") return;
      op->getResult(0).replaceAllUsesWith(compile_->getResult(1));
      op->erase();
    });
    AssertSuccess(statuses);
  }

  LogicalResult Execute(const CompileMetadata& metadata) {
    const auto types = OutputTypes(call_, metadata.outputs, cores());
    if (failed(types)) return failure();
    FailureOr<std::vector<Values>> inputs = DealInputs(builder_, call_, metadata.inputs, cores());
    if (failed(inputs)) return failure();

    SmallVector<Operation*> executes;
    for (auto [core, operands] : llvm::enumerate(*inputs)) {
      operands.push_back(compile_->getResult(core + 1));
      Operation* execute = builder_.Node("TPUExecute", (*types)[core], operands);
      if (const mlir::Attribute name = call_->getAttr("_producer_name")) {
        execute->setAttr("_producer_name", name);
      }
      executes.push_back(Launch(execute, DeviceOfCore(static_cast<int64_t>(core))));
    }

    if (whole_ != call_) {
      BypassResults(whole_);
      call_->getBlock()->back().setOperands({});
    }
    builder_.setInsertionPointAfter(whole_);
    if (failed(CollectOutputs(builder_, call_, metadata.outputs, executes))) return failure();
    builder_.setInsertionPoint(whole_);
    RunSideBySide(executes);
    Erase();
    return success();
  }

 private:
  int64_t cores() const { return std::ssize(devices_.cores.front()); }

  std::string DeviceOfCore(int64_t core) const {
    return devices_.cores.size() > 1 ? CoreAlias(core) : devices_.cores.front()[core].ToString();
  }

  // Each of `statuses` leaves an identity under its name, for those who fetch it.
  void AssertSuccess(ArrayRef<Operation*> statuses) {
    Value status = compile_->getResult(0);
    for (Operation* op : statuses) {
      const mlir::Attribute device =
          DeviceOf(op) ? DeviceOf(op) : compile_->getAttr(kDeviceAttribute);
      status = tf::CreateOp(builder_, op->getLoc(), "Identity", status.getType(), status,
                            builder_.getNamedAttr(kDeviceAttribute, device))
                   ->getResult(0);
      op->getResult(0).replaceAllUsesWith(compile_->getResult(0));
    }
    Launch(builder_.Node("TPUCompileSucceededAssert", {}, status), devices_.compiler.ToString());
  }

  void RunSideBySide(ArrayRef<Operation*> executes) {
    if (whole_ == call_ || whole_->getNumRegions() == 1) {
      if (executes.size() > 1) ExecuteInParallel(builder_, call_.getLoc(), executes);
      return;
    }
    const size_t own = call_->getParentRegion()->getRegionNumber();
    auto parallel = ParallelExecuteOp::create(builder_, whole_->getLoc(), mlir::TypeRange(),
                                              whole_->getNumRegions() + executes.size() - 1);
    for (auto [index, region] : llvm::enumerate(parallel.getBranches())) {
      if (index < own) {
        region.takeBody(whole_->getRegion(index));
      } else if (index < own + executes.size()) {
        Fill(region, executes[index - own], executes[index - own]->getResults());
      } else {
        region.takeBody(whole_->getRegion(index + 1 - executes.size()));
      }
    }
    RefreshResults(parallel);
  }

  void Erase() {
    llvm::SetVector<Operation*> joined;
    for (const Value operand : call_.getOperands()) {
      if (Operation* op = tf::DefinedBy(operand, "TPUPartitionedInputV2")) joined.insert(op);
    }
    whole_->erase();
    for (Operation* op : joined) {
      if (op->use_empty()) op->erase();
    }
  }

  ClusterFuncOp call_;
  Operation* whole_;
  DeviceAssignment devices_;
  TfBuilder builder_;
  Operation* compile_ = nullptr;
};

// The cluster's `parallel_execute`, or else the cluster itself.
FailureOr<Operation*> WholeOf(ClusterFuncOp call) {
  Operation* parallel = call->getParentOfType<ParallelExecuteOp>();
  if (parallel == nullptr) return call.getOperation();
  if (parallel != call->getParentOp()) {
    return call.emitError(
        "The ParallelExecute ancestor of a ClusterFunc must be its direct parent.");
  }
  if (!llvm::hasSingleElement(call->getBlock()->without_terminator())) {
    return call.emitOpError("must be alone in its region of a 'tf_device.parallel_execute'");
  }
  return parallel;
}

class CompileAndExecutePass final
    : public mlir::PassWrapper<CompileAndExecutePass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CompileAndExecutePass)

  CompileAndExecutePass() = default;
  CompileAndExecutePass(const CompileAndExecutePass& other) : PassWrapper(other) {}

  llvm::StringRef getName() const override { return getArgument(); }
  llvm::StringRef getArgument() const override { return "tf-tpu-rewrite"; }
  llvm::StringRef getDescription() const override {
    return "Replace clusters with the ops that compile and execute them";
  }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    InsertGraphDialects(registry);
  }

  void runOnOperation() override {
    if (failed(Run(getOperation()))) signalPassFailure();
  }

 private:
  using Statuses = llvm::MapVector<mlir::Attribute, SmallVector<Operation*>>;

  LogicalResult Run(mlir::ModuleOp module) {
    const FailureOr<std::vector<DeviceName>> devices = ListedDevices(module);
    if (failed(devices)) return failure();
    Statuses statuses;
    const auto note_status = [&](Operation* op) -> mlir::WalkResult {
      if (tf::OpType(op) != "TPUCompilationResult") return success();
      const auto cluster = op->getAttrOfType<mlir::StringAttr>("_tpu_compilation_status");
      if (!cluster) return op->emitOpError("missing '_tpu_compilation_status'");
      statuses[cluster].push_back(op);
      return success();
    };
    if (module.walk(note_status).wasInterrupted()) return failure();

    const mlir::SymbolTable symbols(module);
    const auto rewrite = [&](ClusterFuncOp call, FuncOp function) {
      if (failed(VerifyClusterAttributes(call))) return failure();
      const mlir::Attribute cluster = call->getAttr(kReplicationInfo);
      return cluster ? Rewrite(call, function, symbols, *devices, statuses.lookup(cluster))
                     : success();
    };
    if (failed(ForEachClusterCall(module, rewrite))) return failure();
    return EraseAll(statuses);
  }

  LogicalResult Rewrite(ClusterFuncOp call, FuncOp function, const mlir::SymbolTable& symbols,
                        ArrayRef<DeviceName> listed, ArrayRef<Operation*> statuses) {
    const FailureOr<Operation*> whole = WholeOf(call);
    if (failed(whole) || failed(CheckPartitionedOps(call, *whole))) return failure();
    auto replicate = call->getParentOfType<tf_device::ReplicateOp>();
    const auto devices = AssignDevices(call, replicate ? replicate.getN() : 1, listed);
    if (failed(devices)) return failure();
    const FailureOr<std::string> program = ProgramOf(function, symbols);
    if (failed(program)) return failure();
    const FailureOr<CompileMetadata> metadata = DescribeCluster(call, function, *devices, *program);
    if (failed(metadata)) return failure();

    if (replicate) NameDevices(replicate, *devices);
    Rewriter rewriter(call, *whole, *devices);
    rewriter.Compile(*program, as_text_ ? MetadataAsText(metadata->bytes) : metadata->bytes,
                     statuses);
    return rewriter.Execute(*metadata);
  }

  static LogicalResult EraseAll(const Statuses& statuses) {
    for (const SmallVector<Operation*>& of_cluster : llvm::make_second_range(statuses)) {
      for (Operation* op : of_cluster) {
        if (op->use_empty()) {
          op->erase();
          continue;
        }
        mlir::InFlightDiagnostic error = op->emitError("uses remain post rewrite");
        for (Operation* user : op->getUsers()) error.attachNote(user->getLoc()) << "remaining user";
        return error;
      }
    }
    return success();
  }

  Option<bool> as_text_{*this, "tpu-compile-metadata-debug",
                        llvm::cl::desc("Write the compile metadata as text")};
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateCompileAndExecutePass() {
  return std::make_unique<CompileAndExecutePass>();
}

}  // namespace weir::tpu
