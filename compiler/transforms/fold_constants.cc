#include "compiler/transforms/fold_constants.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/ops/evaluation.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {
namespace {

using mlir::Operation;

// Results of up to this many elements are folded even if the inputs have fewer.
constexpr int64_t kSmallElements = int64_t{1} << 14;

// The work allowed: a fraction of a second, and a few passes over the inputs however large.
constexpr int64_t kFixedOperations = int64_t{1} << 24;
constexpr int64_t kOperationsPerElement = 16;

bool HasConstantForm(mlir::Type type) {
  return !tf_type::IsResource(type) && !tf_type::IsVariant(type) && !tf_type::IsRef(type);
}

bool IsFoldable(Operation* op, const ops::OpDef* def) {
  return def != nullptr && !def->is_stateful() && op->getNumOperands() > 0 &&
         op->getNumResults() > 0 &&
         llvm::all_of(op->getOperands(),
                      [](mlir::Value operand) { return operand.getDefiningOp<tf::ConstOp>(); }) &&
         llvm::all_of(op->getResultTypes(), HasConstantForm);
}

std::vector<Tensor> Evaluate(Operation* op, const ops::OpDef& def) {
  std::vector<Tensor> inputs;
  llvm::SmallPtrSet<mlir::Value, 4> distinct;
  int64_t elements = 0;
  for (const mlir::Value operand : op->getOperands()) {
    const mlir::ElementsAttr value = operand.getDefiningOp<tf::ConstOp>().getValue();
    Require(!value.isSplat() || value.size() <= kSmallElements,
            "a large splat is better left as it is");
    inputs.push_back(tf::ToTensor(value).value());
    elements += distinct.insert(operand).second ? inputs.back().size() : 0;
  }
  const ops::EvaluationLimits limits{
      .result_elements = std::max(kSmallElements, elements),
      .operations = kFixedOperations + (kOperationsPerElement * elements)};
  return ops::EvaluateNode(op->getContext(), def, tf::AttributesOf(op, def), std::move(inputs),
                           limits)
      .value();
}

void Fold(Operation* op) {
  mlir::OpBuilder builder(op);
  llvm::SmallVector<mlir::Value> constants;
  for (const mlir::ElementsAttr attribute : FoldedResults(op)) {
    constants.push_back(tf::ConstOp::create(builder, op->getLoc(), attribute));
  }
  if (!constants.empty()) {
    ReplaceOp(op, constants);
  }
}

mlir::LogicalResult Run(mlir::func::FuncOp function) {
  function.walk(Fold);
  function.walk([](tf::ConstOp constant) {
    if (constant.use_empty()) {
      constant.erase();
    }
  });
  return mlir::success();
}

}  // namespace

llvm::SmallVector<mlir::ElementsAttr> FoldedResults(Operation* op) {
  const ops::OpDef* def = tf::DefinitionOf(op);
  if (!IsFoldable(op, def)) {
    return {};
  }
  const Result<std::vector<Tensor>> results = Capture([&] { return Evaluate(op, *def); });
  if (!results.ok() || results->size() != op->getNumResults()) {
    return {};
  }
  llvm::SmallVector<mlir::ElementsAttr> attributes;
  for (auto [tensor, type] : llvm::zip_equal(*results, op->getResultTypes())) {
    attributes.push_back(tf::ToAttribute(tensor, op->getContext()));
    if (!tf_type::AreCompatible(attributes.back().getType(), type)) {
      return {};
    }
  }
  return attributes;
}

std::unique_ptr<mlir::Pass> CreateFoldConstantsPass() {
  return MakeFunctionPass({"tf-constant-fold", "Evaluate the ops whose inputs are constants"}, Run);
}

}  // namespace weir
