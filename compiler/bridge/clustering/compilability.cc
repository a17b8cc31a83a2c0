#include "compiler/bridge/clustering/compilability.h"

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/core/status.h"

namespace weir::clustering {
namespace {

using ops::InputUse;

// Control flow nested deeper than this stays on the host, which bounds the
// recursion here and in the lowering.
constexpr int kMaxNesting = 32;

bool IsString(mlir::Type type) {
  return llvm::isa<tf_type::StringType>(mlir::getElementTypeOrSelf(type));
}

bool Touches(mlir::Operation* op, bool (*kind)(mlir::Type)) {
  return llvm::any_of(op->getOperandTypes(), kind) || llvm::any_of(op->getResultTypes(), kind);
}

// A constant string is no obstacle in itself: it may be an Assert's message.
std::string TypeObstacle(mlir::Operation* op) {
  if (Touches(op, tf_type::IsResource)) return "it uses a variable or a table";

  const auto is_computed_string = [](mlir::Value value) {
    return IsString(value.getType()) && !value.getDefiningOp<tf::ConstOp>();
  };
  if (llvm::any_of(op->getOperands(), is_computed_string) ||
      llvm::any_of(op->getResultTypes(), IsString)) {
    return "it works on strings";
  }
  return "";
}

std::string LoweringObstacle(mlir::Operation* op, const ops::OpDef& definition,
                             const Attributes& attributes) {
  std::string obstacle = TypeObstacle(op);
  if (!obstacle.empty() || definition.CanLower(attributes)) return obstacle;

  if (Touches(op, IsString)) return "it works on strings";
  if (definition.lower_fn()) {
    return "its lowering does not take these types or attributes";
  }
  return definition.is_stateful() ? "it is random or has side effects"
                                  : "it has only a host kernel";
}

OpAbilities ExamineTableOp(mlir::Operation* op) {
  OpAbilities abilities;
  abilities.uses.assign(op->getNumOperands(), InputUse::kData);
  const ops::OpDef* definition = tf::DefinitionOf(op);
  if (definition == nullptr) {
    abilities.obstacle = "Weir does not implement this op";
    return abilities;
  }

  abilities.needs_fallback = Touches(op, tf_type::IsVariant);
  const Status status = Capture([&] {
    const Attributes attributes = tf::AttributesOf(op, *definition);
    abilities.uses = definition->InputUses(attributes);
    abilities.uses.resize(op->getNumOperands(), InputUse::kData);
    abilities.obstacle = LoweringObstacle(op, *definition, attributes);
    abilities.runs_on_host =
        definition->kernel() &&
        (!abilities.lowers() || abilities.needs_fallback || definition->moves_data());
    if (!abilities.runs_on_host && !definition->lower_fn()) {
      abilities.obstacle = "Weir can import this op but not run it";
    }
  });
  if (!status.ok()) abilities.obstacle = status.message();
  return abilities;
}

}  // namespace

llvm::SmallVector<mlir::FlatSymbolRefAttr> Callees(mlir::Operation* op) {
  if (auto loop = llvm::dyn_cast<tf::WhileOp>(op)) {
    return {loop.getCondAttr(), loop.getBodyAttr()};
  }
  if (auto branch = llvm::dyn_cast<tf::IfOp>(op)) {
    return {branch.getThenBranchAttr(), branch.getElseBranchAttr()};
  }
  if (auto choice = llvm::dyn_cast<tf::CaseOp>(op)) {
    return llvm::to_vector(choice.getBranches().getAsRange<mlir::FlatSymbolRefAttr>());
  }
  if (auto call = llvm::dyn_cast<mlir::CallOpInterface>(op)) {
    const auto callee = llvm::dyn_cast<mlir::SymbolRefAttr>(call.getCallableForCallee());
    if (callee) return {llvm::cast<mlir::FlatSymbolRefAttr>(callee)};
  }
  return {};
}

OpAbilities Compilability::Examine(mlir::Operation* op) {
  return Callees(op).empty() ? ExamineTableOp(op) : ExamineControlFlow(op);
}

OpAbilities Compilability::ExamineControlFlow(mlir::Operation* op) {
  OpAbilities abilities;
  abilities.obstacle = TypeObstacle(op);
  abilities.runs_on_host = true;
  abilities.needs_fallback = true;
  abilities.uses.assign(op->getNumOperands(), InputUse::kData);

  for (const mlir::FlatSymbolRefAttr name : Callees(op)) {
    if (!abilities.lowers()) break;

    const FunctionAbilities callee = ExamineFunction(name);
    abilities.obstacle = callee.obstacle;
    // The arguments are the last operands: a predicate or an index comes first.
    for (const auto [use, shape_like] :
         llvm::zip(llvm::reverse(abilities.uses), llvm::reverse(callee.shape_like))) {
      if (shape_like) use = InputUse::kShapeLike;
    }
  }
  return abilities;
}

Compilability::FunctionAbilities Compilability::ExamineFunction(mlir::FlatSymbolRefAttr name) {
  if (depth_ == kMaxNesting) return {.obstacle = "it is nested too deeply"};

  // The entry stands as it is for any call that the function makes to itself.
  const auto [entry, is_new] =
      functions_.try_emplace(name, FunctionAbilities{.obstacle = "it is recursive"});
  if (!is_new) return entry->second;

  auto function = symbols_.lookup<mlir::func::FuncOp>(name.getAttr());
  if (!function || !function.getBody().hasOneBlock()) {
    return entry->second = {.obstacle = "a function that it calls has no body"};
  }
  ++depth_;
  const FunctionAbilities abilities = ExamineBody(function.front());
  --depth_;
  return functions_[name] = abilities;
}

Compilability::FunctionAbilities Compilability::ExamineBody(mlir::Block& body) {
  llvm::DenseSet<mlir::Value> shape_like;
  const auto is_shape_like = [&](mlir::Value value) { return shape_like.contains(value); };

  for (mlir::Operation& op : llvm::reverse(body.without_terminator())) {
    if (llvm::isa<tf::ConstOp>(op)) continue;

    const OpAbilities abilities = Examine(&op);
    if (!abilities.lowers()) {
      if (!Callees(&op).empty()) return {.obstacle = abilities.obstacle};
      return {.obstacle = "the host must run '" + tf::NodeName(&op).str() + "' (" +
                          tf::OpType(&op).str() + ") inside it"};
    }

    const bool feeds_shape = llvm::any_of(op.getResults(), is_shape_like);
    for (const auto [operand, use] : llvm::zip(op.getOperands(), abilities.uses)) {
      if (use == InputUse::kShapeLike || (use == InputUse::kData && feeds_shape)) {
        shape_like.insert(operand);
      }
    }
  }

  FunctionAbilities abilities;
  for (const mlir::Value argument : body.getArguments()) {
    abilities.shape_like.push_back(is_shape_like(argument));
  }
  return abilities;
}

}  // namespace weir::clustering
