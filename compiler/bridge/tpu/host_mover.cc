#include "compiler/bridge/tpu/host_mover.h"

#include <string>

#include "compiler/bridge/tpu/host_marks.h"
#include "compiler/bridge/tpu/module_text.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/rewriting/launch.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace weir::tpu {
namespace {

using llvm::ArrayRef;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Value;
using mlir::ValueRange;
using OpSet = llvm::SetVector<Operation*>;
using ValueSet = llvm::SetVector<Value>;

// Whether more could be known of a value of this type.
bool IsDynamic(mlir::Type type) {
  const auto is_static = [](mlir::Type tensor) {
    const auto shaped = llvm::dyn_cast_if_present<mlir::ShapedType>(tensor);
    return shaped && shaped.hasStaticShape();
  };
  const bool is_handle = tf_type::IsResource(type) || tf_type::IsVariant(type);
  return !is_static(type) || (is_handle && !is_static(tf_type::SubtypeOf(type)));
}

bool AnyDynamic(ValueRange values) { return llvm::any_of(values.getTypes(), IsDynamic); }

bool UsesDynamic(Operation* op) {
  const auto check = [](Operation* inner) {
    return AnyDynamic(inner->getOperands()) ? mlir::WalkResult::interrupt()
                                            : mlir::WalkResult::advance();
  };
  return op->walk(check).wasInterrupted();
}

bool ExportsDynamic(const OpSet& run) {
  return llvm::any_of(run, [&](Operation* op) {
    return llvm::any_of(op->getUses(), [&](mlir::OpOperand& use) {
      return !run.contains(use.getOwner()) && IsDynamic(use.get().getType());
    });
  });
}

// What a run of host ops gives to others.
struct Outputs {
  ValueSet sent;
  Values returned;  // By the cluster, and not needed on the device.
};

Outputs OutputsOf(const OpSet& run) {
  const bool is_dynamic = ExportsDynamic(run);
  Outputs outputs;
  for (Operation* op : run) {
    for (Operation* user : OpSet(llvm::from_range, op->getUsers())) {
      const bool needs_copy = !RunsOnHost(user) || is_dynamic || AnyDynamic(user->getResults());
      if (run.contains(user) || !needs_copy) continue;
      for (const Value value : user->getOperands()) {
        if (value.getDefiningOp() != op) continue;
        if (llvm::isa<tf_device::ReturnOp>(user)) {
          outputs.returned.push_back(value);
        } else if (IsDeviceType(value.getType())) {
          outputs.sent.insert(value);
        }
      }
    }
  }
  llvm::erase_if(outputs.returned, [&](Value value) { return outputs.sent.contains(value); });
  return outputs;
}

// A run goes on while only other host ops use what it makes of dynamic shape.
bool EndsHere(const OpSet& run) {
  const ValueSet sent = OutputsOf(run).sent;
  const auto device_needs = [](Value value) {
    return IsDynamic(value.getType()) && llvm::any_of(value.getUsers(), [](Operation* user) {
             return !RunsOnHost(user) && !llvm::isa<tf_device::ReturnOp>(user);
           });
  };
  return !AnyDynamic(sent.getArrayRef()) || llvm::any_of(sent, device_needs);
}

// A module with a copy of the run, from which the device's compiler infers the shapes of `outputs`.
std::string DescribeRun(const OpSet& run, ValueRange inputs, ValueRange outputs) {
  const mlir::Location location = run.front()->getLoc();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(location.getContext()));
  OpBuilder builder = OpBuilder::atBlockEnd(module->getBody());
  auto function =
      mlir::func::FuncOp::create(builder, location, "host_func",
                                 builder.getFunctionType(inputs.getTypes(), outputs.getTypes()));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  mlir::IRMapping copies;
  copies.map(inputs, function.getArguments());

  // What no device can hold is no input. A placeholder of its type stands for it.
  for (Operation* op : run) {
    op->walk([&](Operation* inner) {
      for (Value operand : inner->getOperands()) {
        if (copies.contains(operand) || run.contains(operand.getDefiningOp()) ||
            op->isAncestor(operand.getParentBlock()->getParentOp())) {
          continue;
        }
        Operation* stand_in = tf::CreateOp(builder, location, "Placeholder", operand.getType(), {});
        copies.map(operand, stand_in->getResult(0));
      }
    });
  }
  for (Operation* op : run) builder.clone(*op, copies);
  mlir::func::ReturnOp::create(builder, location, llvm::map_to_vector(outputs, [&](Value output) {
                                 return copies.lookup(output);
                               }));
  return ModuleText(*module);
}

bool IsWithin(mlir::OpOperand& use, mlir::Region* region) {
  return region->isAncestor(use.getOwner()->getParentRegion());
}

// Host ops that have yet to move from `source` take a static value from this transfer too.
void UseReceived(ArrayRef<Value> inputs, Operation* receive, mlir::Block* source) {
  const auto takes = [&](mlir::OpOperand& use) {
    Operation* user = use.getOwner();
    return IsWithin(use, receive->getParentRegion()) ||
           (user->getBlock() == source && RunsOnHost(user) && !IsDynamic(use.get().getType()) &&
            !AnyDynamic(user->getResults()));
  };
  for (auto [input, received] : llvm::zip(Values(inputs), receive->getResults())) {
    input.replaceUsesWithIf(received, takes);
  }
}

void UseSent(ArrayRef<Value> outputs, ValueRange on_device) {
  const bool is_dynamic = AnyDynamic(outputs);
  const auto takes = [&](mlir::OpOperand& use) {
    Operation* user = use.getOwner();
    return !IsWithin(use, use.get().getParentRegion()) &&
           (is_dynamic || AnyDynamic(user->getResults()) || !RunsOnHost(user));
  };
  for (auto [output, copy] : llvm::zip(Values(outputs), on_device)) {
    output.replaceUsesWithIf(copy, takes);
  }
}

// An op like `op`, in front of it and marked for the host, whose regions do and yield nothing.
Operation* MakeTwin(Operation* op, ValueRange operands, ArrayRef<llvm::StringRef> kept_attributes) {
  OpBuilder builder(op);
  op->setAttr("is_stateless", builder.getBoolAttr(false));
  mlir::OperationState state(op->getLoc(), op->getName(), operands, {});
  for (const llvm::StringRef name : kept_attributes) {
    if (const mlir::Attribute value = op->getAttr(name)) state.addAttribute(name, value);
  }
  for (unsigned i = 0; i < op->getNumRegions(); ++i) {
    OpBuilder inner(op->getContext());
    inner.setInsertionPointToEnd(&state.addRegion()->emplaceBlock());
    tf::YieldOp::create(inner, op->getLoc());
  }
  Operation* twin = builder.create(state);
  MarkForHost(twin, "temp");
  return twin;
}

}  // namespace

void HostMover::SplitControlFlow() {
  cluster_.getBody()->walk([&](Operation* op) {
    if (!llvm::isa<tf::IfRegionOp, tf::WhileRegionOp>(op) || !HoldsHostOps(op)) return;
    if (llvm::isa<tf::IfRegionOp>(op)) {
      SplitBranch(op);
    } else {
      SplitLoop(op);
    }
  });
}

void HostMover::SplitBranch(Operation* branch) {
  Operation* twin = MakeTwin(branch, branch->getOperands(),
                             {"is_stateless", "_then_func_name", "_else_func_name"});
  for (auto [source, region] : llvm::zip(branch->getRegions(), twin->getRegions())) {
    Move(source.front(), region.front().getTerminator());
  }
}

void HostMover::SplitLoop(Operation* loop) {
  auto twin = llvm::cast<tf::WhileRegionOp>(MakeTwin(loop, {}, {"is_stateless"}));
  twin.setParallelIterations(llvm::cast<tf::WhileRegionOp>(loop).getParallelIterations());
  const std::string key = "while_condition_channel_" + std::to_string(transfers_++);
  Operation* verdict = loop->getRegion(0).front().getTerminator();
  TfBuilder builder(verdict);
  builder.Node("XlaSendToHost", {}, verdict->getOperand(0),
               builder.getNamedAttr("key", builder.getStringAttr(key)));

  Operation* host_verdict = twin->getRegion(0).front().getTerminator();
  builder.setInsertionPoint(host_verdict);
  Operation* receive =
      channel_->Receive(builder, loop->getLoc(), verdict->getOperand(0).getType(), key);
  host_verdict->setOperands(receive->getResults());

  Move(loop->getRegion(0).front(), receive);
  Move(loop->getRegion(1).front(), twin->getRegion(1).front().getTerminator());
}

void HostMover::Move(mlir::Block& source, Operation* destination) {
  OpSet run;
  const auto flush = [&] {
    if (!run.empty()) MoveRun(run, destination);
    run.clear();
  };
  for (Operation& op : llvm::make_early_inc_range(source)) {
    if (!IsMarkedForHost(&op)) continue;
    if (!UsesDynamic(&op)) flush();
    run.insert(&op);
    if (EndsHere(run)) flush();
  }
  flush();
}

ValueSet HostMover::InputsOf(const OpSet& run) const {
  const bool is_dynamic = ExportsDynamic(run);
  const auto must_travel = [&](Value value, Operation* op) {
    Operation* maker = value.getDefiningOp();
    if (!IsDeviceType(value.getType()) || op->isAncestor(value.getParentBlock()->getParentOp())) {
      return false;
    }
    if (is_dynamic) return !run.contains(maker);
    if (maker == nullptr) return value.getParentRegion() == op->getParentRegion();
    return cluster_->isAncestor(maker) && !RunsOnHost(maker) && !HostChannel::IsTransfer(maker);
  };

  ValueSet inputs;
  for (Operation* op : run) {
    op->walk([&](Operation* inner) {
      if (HostChannel::IsTransfer(inner)) return;
      for (const Value operand : inner->getOperands()) {
        if (must_travel(operand, op)) inputs.insert(operand);
      }
    });
  }
  return inputs;
}

void HostMover::MoveRun(const OpSet& run, Operation* destination) {
  const Values inputs(InputsOf(run).getArrayRef());
  const Outputs outputs = OutputsOf(run);
  const ArrayRef<Value> sent = outputs.sent.getArrayRef();
  Operation* last = run.back();
  mlir::Block* source = last->getBlock();
  if (source == cluster_.getBody()) llvm::append_range(host_results_, outputs.returned);

  const std::string number = std::to_string(transfers_);
  const bool is_predicate =
      run.size() == 1 && llvm::isa<tf::IfRegionOp>(last) && inputs.size() == 1;
  const std::string to_host =
      is_predicate ? "if_predicate_channel_" + number : "host_compute_channel_" + number + "_args";
  const std::string to_device = "host_compute_channel_" + number + "_retvals";
  TfBuilder builder(last);
  Operation* exchange = nullptr;
  if (!inputs.empty() || !sent.empty()) {
    ++transfers_;
    const std::string copy = AnyDynamic(sent) ? DescribeRun(run, inputs, sent) : "";
    exchange =
        builder.Node("_XlaHostComputeMlir", ValueRange(sent).getTypes(), inputs,
                     {builder.getNamedAttr("send_key", builder.getStringAttr(to_host)),
                      builder.getNamedAttr("recv_key", builder.getStringAttr(to_device)),
                      builder.getNamedAttr("host_mlir_module", builder.getStringAttr(copy))});
  }

  builder.setInsertionPoint(destination);
  Operation* receive = inputs.empty() ? nullptr
                                      : channel_->Receive(builder, last->getLoc(),
                                                          ValueRange(inputs).getTypes(), to_host);
  for (Operation* op : run) {
    op->moveBefore(destination);
    op->removeAttr(kDeviceAttribute);
  }
  if (!sent.empty()) channel_->Send(builder, last->getLoc(), sent, to_device);
  if (receive != nullptr) UseReceived(inputs, receive, source);
  if (exchange != nullptr) UseSent(sent, exchange->getResults());
}

}  // namespace weir::tpu
