#include "compiler/transforms/variables/handle_groups.h"

#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::ValueRange;
using mlir::func::FuncOp;
using tf_saved_model::GlobalTensorOp;

bool IsHandle(Value value) { return tf_type::IsResource(value.getType()); }

// A union-find whose elements are the handles and the globals.
class HandleFlow {
 public:
  explicit HandleFlow(mlir::ModuleOp module) {
    for (FuncOp function : module.getOps<FuncOp>()) functions_[function.getName()] = function;
    for (GlobalTensorOp global : module.getOps<GlobalTensorOp>()) {
      globals_[global.getSymName()] = {global, NewElement()};
    }
    module.walk([&](Operation* op) { Visit(op); });
  }

  std::vector<HandleGroup> Groups() {
    llvm::DenseSet<unsigned> escaped_groups;
    for (const unsigned element : escaped_) escaped_groups.insert(classes_.findLeader(element));
    llvm::MapVector<unsigned, HandleGroup> groups;
    for (auto [global, element] : llvm::make_second_range(globals_)) {
      const unsigned leader = classes_.findLeader(element);
      HandleGroup& group = groups[leader];
      group.globals.push_back(global);
      group.only_read &= !escaped_groups.contains(leader) &&
                         mlir::getElementTypeOrSelf(global.getType()) ==
                             mlir::getElementTypeOrSelf(group.globals.front().getType());
    }
    for (const auto& [handle, element] : handles_) {
      auto* group = groups.find(classes_.findLeader(element));
      if (group != groups.end()) group->second.handles.push_back(handle);
    }

    std::vector<HandleGroup> result;
    for (auto& [leader, group] : groups) result.push_back(std::move(group));
    return result;
  }

 private:
  unsigned NewElement() {
    classes_.grow(size_ + 1);
    return size_++;
  }

  unsigned ElementOf(Value handle) {
    auto [entry, is_new] = handles_.try_emplace(handle);
    if (is_new) entry->second = NewElement();
    return entry->second;
  }

  void Link(ValueRange from, ValueRange to) {
    for (const auto [a, b] : llvm::zip(from, to)) {
      if (IsHandle(a) && IsHandle(b)) classes_.join(ElementOf(a), ElementOf(b));
    }
  }

  void Escape(ValueRange values) {
    for (const Value value : values) {
      if (IsHandle(value)) escaped_.push_back(ElementOf(value));
    }
  }

  void LinkBody(mlir::Region& body, ValueRange arguments, ValueRange results) {
    if (!body.hasOneBlock()) {
      Escape(arguments);
      Escape(results);
      return;
    }
    Link(arguments, body.getArguments());
    Link(body.front().getTerminator()->getOperands(), results);
  }

  void LinkCall(llvm::StringRef callee, ValueRange arguments, ValueRange results) {
    LinkBody(functions_.lookup(callee).getBody(), arguments, results);
  }

  void LinkBoundInputs(FuncOp function) {
    for (const mlir::BlockArgument argument : function.getArguments()) {
      auto symbol = function.getArgAttrOfType<mlir::FlatSymbolRefAttr>(argument.getArgNumber(),
                                                                       tf_saved_model::kBoundInput);
      const auto* global = symbol ? globals_.find(symbol.getValue()) : globals_.end();
      if (global != globals_.end()) {
        classes_.join(ElementOf(argument), global->second.second);
      } else if (function.isPublic()) {
        Escape(argument);
      }
    }
  }

  void VisitOther(Operation* op) {
    const llvm::StringRef type = tf::OpType(op);
    if (type == "Identity" || type == "IdentityN") return Link(op->getOperands(), op->getResults());
    Escape(op->getResults());
    if (!ReadsVariable(op)) Escape(op->getOperands());

    // Such a handle reaches a global tensor by its name.
    if (auto name = op->getAttrOfType<mlir::StringAttr>("shared_name");
        name && type == "VarHandleOp") {
      if (const auto* global = globals_.find(name.getValue()); global != globals_.end()) {
        escaped_.push_back(global->second.second);
      }
    }
  }

  void Visit(Operation* op) {
    const ValueRange operands = op->getOperands();
    const ValueRange results = op->getResults();
    llvm::TypeSwitch<Operation*>(op)
        .Case([&](FuncOp function) { LinkBoundInputs(function); })
        .Case([&](mlir::func::ReturnOp) {
          if (llvm::cast<FuncOp>(op->getParentOp()).isPublic()) Escape(operands);
        })
        .Case<tf_executor::GraphOp, tf_executor::IslandOp, tf::IfRegionOp, tf::CaseRegionOp>(
            [&](auto) {
              for (mlir::Region& region : op->getRegions()) LinkBody(region, {}, results);
            })
        .Case<tf_executor::FetchOp, tf_executor::YieldOp, tf::YieldOp,
              tf_executor::NextIterationSourceOp>([](auto) {})
        .Case<tf_executor::SwitchOp, tf_executor::SwitchNOp, tf_executor::EnterOp,
              tf_executor::ExitOp>([&](auto) {
          for (const Value result : results) Link(operands[0], result);
        })
        .Case([&](tf_executor::MergeOp merge) {
          for (const Value operand : operands) Link(operand, merge.getOutput());
        })
        .Case([&](tf_executor::NextIterationSinkOp sink) {
          Link(sink.getInput(), sink.getToken().getDefiningOp()->getResult(0));
        })
        .Case<tf::PartitionedCallOp, tf::StatefulPartitionedCallOp, tf::LegacyCallOp>(
            [&](auto call) { LinkCall(call.getF(), operands, results); })
        .Case([&](mlir::func::CallOp call) { LinkCall(call.getCallee(), operands, results); })
        .Case([&](tf::IfOp choice) {
          LinkCall(choice.getThenBranch(), choice.getInput(), results);
          LinkCall(choice.getElseBranch(), choice.getInput(), results);
        })
        .Case([&](tf::CaseOp choice) {
          for (auto branch : choice.getBranches().getAsRange<mlir::FlatSymbolRefAttr>()) {
            LinkCall(branch.getValue(), choice.getInput(), results);
          }
        })
        .Case([&](tf::WhileOp loop) {
          Link(operands, results);
          LinkCall(loop.getCond(), operands, {});
          LinkCall(loop.getBody(), operands, results);
        })
        .Case([&](tf::WhileRegionOp loop) {
          Link(operands, results);
          LinkBody(loop.getCond(), operands, {});
          LinkBody(loop.getBody(), operands, results);
        })
        .Default([&](Operation*) { VisitOther(op); });
  }

  llvm::DenseMap<llvm::StringRef, FuncOp> functions_;
  llvm::MapVector<llvm::StringRef, std::pair<GlobalTensorOp, unsigned>> globals_;
  llvm::MapVector<Value, unsigned> handles_;
  llvm::IntEqClasses classes_;
  unsigned size_ = 0;
  // The elements that are written, or that come from or go to where they cannot be followed.
  std::vector<unsigned> escaped_;
};

}  // namespace

std::vector<HandleGroup> GroupHandles(mlir::ModuleOp module) {
  if (module.getOps<GlobalTensorOp>().empty()) return {};
  return HandleFlow(module).Groups();
}

bool ReadsVariable(Operation* op) {
  return llvm::is_contained({"ReadVariableOp", "ResourceGather", "ResourceGatherNd",
                             "VariableShape", "VarIsInitializedOp"},
                            tf::OpType(op));
}

}  // namespace weir
