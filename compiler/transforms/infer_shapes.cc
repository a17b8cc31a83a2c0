#include "compiler/transforms/infer_shapes.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/transforms/analysis/module_facts.h"
#include "compiler/transforms/analysis/node_facts.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/commutation.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;

// TensorFlow's ops take a value of any compatible type. Others may need exactly the one they had.
bool TakesRefinedOperands(Operation* op) {
  return op->getName().getDialectNamespace().starts_with("tf") ||
         llvm::isa<mlir::func::ReturnOp, mlir::func::CallOp>(op);
}

void Refine(Value value, const ops::TensorFacts& facts) {
  if (llvm::all_of(value.getUsers(), TakesRefinedOperands)) {
    value.setType(RefinedType(value.getType(), facts));
  }
}

std::optional<Tensor> KnownContents(const ops::TensorFacts& facts) {
  if (!facts.contents) {
    return std::nullopt;
  }
  std::vector<int64_t> values;
  for (const std::optional<int64_t>& element : *facts.contents) {
    if (!element) {
      return std::nullopt;
    }
    values.push_back(*element);
  }
  return Tensor::FromIntegers(facts.dtype, facts.shape.dims(), values);
}

// A loop's variable that is handed on keeps its use, so that it is still seen to be unchanged.
void Materialize(mlir::OpBuilder& builder, Value value, const ops::TensorFacts& facts) {
  const auto takes_constant = [&](mlir::OpOperand& use) {
    const bool is_handed_on = llvm::isa<mlir::BlockArgument>(value) &&
                              use.getOwner()->hasTrait<mlir::OpTrait::IsTerminator>();
    return TakesRefinedOperands(use.getOwner()) && !is_handed_on;
  };
  const std::optional<Tensor> contents = KnownContents(facts);
  if (contents && llvm::any_of(value.getUses(), takes_constant)) {
    builder.setInsertionPointAfterValue(value);
    value.replaceUsesWithIf(tf::ConstOp::create(builder, value.getLoc(),
                                                tf::ToAttribute(*contents, builder.getContext())),
                            takes_constant);
  }
}

// Refines the values that a block defines. A graph's block holds only islands, so no constants.
void RefineBlock(mlir::Block& block, const ModuleFacts& facts) {
  std::vector<Value> values(block.args_begin(), block.args_end());
  for (Operation& op : block) {
    values.insert(values.end(), op.result_begin(), op.result_end());
  }
  const bool holds_constants = block.getParentOp()->getName().getStringRef() != "tf_executor.graph";
  mlir::OpBuilder builder(block.getParentOp());
  for (const Value value : values) {
    const auto known = facts.values.find(value);
    if (known == facts.values.end()) {
      continue;
    }
    Refine(value, known->second);
    if (holds_constants && !value.getDefiningOp<tf::ConstOp>()) {
      Materialize(builder, value, known->second);
    }
  }
}

void CastOperands(Operation* op, mlir::TypeRange types) {
  mlir::OpBuilder builder(op);
  for (auto [operand, type] : llvm::zip(op->getOpOperands(), types)) {
    operand.set(AsType(builder, operand.get(), type));
  }
}

// func.call and func.return must have exactly the types of their functions.
void MendSignatures(mlir::ModuleOp module, const ModuleFacts& facts) {
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (!function.getBody().hasOneBlock()) {
      continue;
    }
    Operation* terminator = function.front().getTerminator();
    if (!facts.escaping_functions.contains(function)) {
      function.setFunctionType(mlir::FunctionType::get(
          module.getContext(), function.front().getArgumentTypes(), terminator->getOperandTypes()));
    }
  }

  const mlir::SymbolTable symbols(module);
  module.walk([&](mlir::func::CallOp call) {
    auto callee = symbols.lookup<FuncOp>(call.getCallee());
    mlir::OpBuilder builder(call->getContext());
    builder.setInsertionPointAfter(call);
    for (auto [result, type] : llvm::zip(call.getResults(), callee.getResultTypes())) {
      if (const mlir::Type seen = result.getType(); seen != type) {
        result.setType(type);
        const Value cast = AsType(builder, result, seen);
        result.replaceAllUsesExcept(cast, cast.getDefiningOp());
      }
    }
    CastOperands(call, callee.getArgumentTypes());
  });
  module.walk([](mlir::func::ReturnOp op) { CastOperands(op, op.getParentOp().getResultTypes()); });
}

mlir::LogicalResult Run(mlir::ModuleOp module) {
  const ModuleFacts facts = AnalyzeModule(module);
  module.walk([&](mlir::Block* block) { RefineBlock(*block, facts); });
  MendSignatures(module, facts);
  return mlir::success();
}

constexpr PassDescription kDescription = {"tf-shape-inference",
                                          "Refine the types of tensors, lists and resources"};

}  // namespace

std::unique_ptr<mlir::Pass> CreateInferShapesPass() { return MakeModulePass(kDescription, Run); }

std::unique_ptr<mlir::Pass> CreateInferShapesAndCommutePass() {
  return MakeModulePass(kDescription, [](mlir::ModuleOp module) {
    const mlir::LogicalResult result = Run(module);
    module.walk([](Operation* op) { MoveConstantRight(op); });
    return result;
  });
}

}  // namespace weir
