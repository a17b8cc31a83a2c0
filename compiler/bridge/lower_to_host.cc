#include "compiler/bridge/lower_to_host.h"

#include <memory>
#include <vector>

#include "compiler/bridge/clustering/compilability.h"
#include "compiler/dialect/host/kernel_attributes.h"
#include "compiler/dialect/host/ops.h"
#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "runtime/core/status.h"

namespace weir {
namespace {

using mlir::func::FuncOp;

// These return null after reporting an error.

mlir::Operation* CreateExecute(mlir::OpBuilder& builder, mlir::Operation* op,
                               mlir::TypeRange results) {
  const ops::OpDef* definition = tf::DefinitionOf(op);
  if (definition == nullptr) {
    tf::EmitNodeError(op) << "Weir does not implement this op";
    return nullptr;
  }
  const Result<Attributes> attributes = Capture([&] { return tf::AttributesOf(op, *definition); });
  if (!attributes.ok()) {
    tf::EmitNodeError(op) << attributes.status().message();
    return nullptr;
  }
  return builder.create<host::ExecuteOp>(op->getLoc(), results, tf::OpType(op), op->getOperands(),
                                         host::ToDictionary(*attributes, op->getContext()),
                                         definition->is_stateful());
}

mlir::Operation* CreateHostOp(mlir::Operation* op) {
  mlir::OpBuilder builder(op);
  const mlir::Location location = op->getLoc();
  const llvm::SmallVector<mlir::Type> results(op->getNumResults(),
                                              builder.getType<host::TensorType>());
  if (auto constant = llvm::dyn_cast<tf::ConstOp>(op)) {
    return builder.create<host::ConstantOp>(location, results, constant.getValue());
  }
  if (auto branch = llvm::dyn_cast<tf::IfOp>(op)) {
    return builder.create<host::IfOp>(location, results, op->getOperand(0), branch.getInput(),
                                      branch.getThenBranchAttr(), branch.getElseBranchAttr());
  }
  if (auto choice = llvm::dyn_cast<tf::CaseOp>(op)) {
    return builder.create<host::CaseOp>(location, results, op->getOperand(0), choice.getInput(),
                                        choice.getBranches());
  }
  if (auto loop = llvm::dyn_cast<tf::WhileOp>(op)) {
    return builder.create<host::WhileOp>(location, results, loop.getInput(), loop.getCondAttr(),
                                         loop.getBodyAttr());
  }
  const llvm::SmallVector<mlir::FlatSymbolRefAttr> callees = clustering::Callees(op);
  if (callees.empty()) return CreateExecute(builder, op, results);
  return builder.create<host::CallOp>(location, results, callees.front(), op->getOperands());
}

mlir::LogicalResult LowerFunction(FuncOp function) {
  if (!function.getBody().hasOneBlock()) {
    return function.emitError() << "function '" << function.getName() << "' must have one block";
  }

  // From the last op to the first, so that each still sees the dtypes of its operands.
  const auto handle = host::TensorType::get(function.getContext());
  mlir::Block& body = function.front();
  const auto ops = llvm::to_vector(llvm::make_pointer_range(body.without_terminator()));
  for (mlir::Operation* op : llvm::reverse(ops)) {
    if (llvm::isa<host::CompileOp>(op)) continue;
    if (llvm::isa<host::RunOp>(op)) {
      for (mlir::Value result : op->getResults()) result.setType(handle);
      continue;
    }
    mlir::Operation* replacement = CreateHostOp(op);
    if (replacement == nullptr) return mlir::failure();
    op->replaceAllUsesWith(replacement);
    op->erase();
  }

  for (mlir::Value argument : body.getArguments()) argument.setType(handle);
  function.setType(mlir::FunctionType::get(function.getContext(), body.getArgumentTypes(),
                                           body.getTerminator()->getOperandTypes()));
  return mlir::success();
}

class LowerToHostPass
    : public mlir::PassWrapper<LowerToHostPass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerToHostPass)

  llvm::StringRef getArgument() const override { return "tf-lower-to-host"; }
  llvm::StringRef getDescription() const override {
    return "Rewrites the tf ops outside the clusters into the host dialect";
  }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<host::HostDialect>();
  }

  void runOnOperation() override {
    const mlir::SymbolTable symbols(getOperation());
    llvm::SetVector<FuncOp> functions;
    for (FuncOp function : getOperation().getOps<FuncOp>()) {
      if (function.isPublic()) functions.insert(function);
    }

    for (size_t next = 0; next < functions.size(); ++next) {
      FuncOp function = functions[next];
      if (mlir::failed(LowerFunction(function))) return signalPassFailure();
      for (mlir::Operation& op : function.front()) {
        for (const mlir::FlatSymbolRefAttr callee : host::Callees(&op)) {
          functions.insert(symbols.lookup<FuncOp>(callee.getAttr()));
        }
      }
    }
  }
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateLowerToHostPass() { return std::make_unique<LowerToHostPass>(); }

}  // namespace weir
