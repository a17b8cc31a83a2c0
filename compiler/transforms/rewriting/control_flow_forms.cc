#include "compiler/transforms/rewriting/control_flow_forms.h"

#include <optional>
#include <string>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using llvm::SmallVector;
using mlir::Block;
using mlir::FlatSymbolRefAttr;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Region;
using mlir::Value;
using mlir::ValueRange;
using mlir::func::CallOp;
using mlir::func::FuncOp;

// Copies such as `device`, but not those that describe operands and results, which may change.
void CopyAnnotations(Operation* from, Operation* to) {
  for (const mlir::NamedAttribute attribute : from->getDiscardableAttrs()) {
    const llvm::StringRef name = attribute.getName();
    if (name == "device" || name.starts_with("_")) to->setAttr(name, attribute.getValue());
  }
}

Operation* Supplant(Operation* op, Operation* replacement) {
  CopyAnnotations(op, replacement);
  op->replaceAllUsesWith(replacement->getResults().take_front(op->getNumResults()));
  op->erase();
  return replacement;
}

// Regions want a scalar bool where the functional forms take any tensor.
Value ToBool(OpBuilder& builder, Value value, Operation* user) {
  const auto type = mlir::RankedTensorType::get({}, builder.getI1Type());
  if (value.getType() == type) return value;
  Operation* conversion = tf::CreateOp(builder, value.getLoc(), "ToBool", type, value);
  CopyAnnotations(user, conversion);
  return conversion->getResult(0);
}

// A Cast, as in TensorFlow, for the types that Weir can cast.
Value ToParameter(OpBuilder& builder, Value value, mlir::Type type) {
  if (value.getType() == type || !mlir::getElementTypeOrSelf(value).isIntOrFloat()) {
    return AsType(builder, value, type);
  }
  return tf::CreateOp(builder, value.getLoc(), "Cast", type, value,
                      builder.getNamedAttr("Truncate", builder.getBoolAttr(false)))
      ->getResult(0);
}

// Gives `block` a call of the function, and a `tf.Yield` of its results.
void FillWithCall(Block& block, FlatSymbolRefAttr name, ValueRange inputs,
                  const mlir::SymbolTable& symbols) {
  auto callee = symbols.lookup<FuncOp>(name.getAttr());
  const mlir::Location location = block.getParentOp()->getLoc();
  OpBuilder builder = OpBuilder::atBlockEnd(&block);
  SmallVector<Value> arguments;
  for (auto [input, type] : llvm::zip(inputs, callee.getArgumentTypes())) {
    arguments.push_back(ToParameter(builder, input, type));
  }
  auto call = builder.create<CallOp>(location, callee, arguments);
  builder.create<tf::YieldOp>(location, call.getResults());
}

Operation* LoopToRegions(tf::WhileOp op, const mlir::SymbolTable& symbols) {
  OpBuilder builder(op);
  auto loop = builder.create<tf::WhileRegionOp>(
      op.getLoc(), op.getResultTypes(), op.getInput(),
      builder.getI64IntegerAttr(static_cast<int64_t>(op.getParallelIterations())),
      op.getIsStatelessAttr(), op.getShapeInvariantAttr());
  for (auto [region, name] : {std::pair(&loop.getCond(), op.getCondAttr()),
                              std::pair(&loop.getBody(), op.getBodyAttr())}) {
    Block& block = region->emplaceBlock();
    for (const mlir::Type type : symbols.lookup<FuncOp>(name.getAttr()).getArgumentTypes()) {
      block.addArgument(type, op.getLoc());
    }
    FillWithCall(block, name, block.getArguments(), symbols);
  }

  Operation* verdict = loop.getCond().front().getTerminator();
  builder.setInsertionPoint(verdict);
  verdict->setOperand(0, ToBool(builder, verdict->getOperand(0), op));
  return loop;
}

// The call that is all a region does, if there is one.
CallOp OnlyCall(Region& region) {
  Block& block = region.front();
  auto call = dyn_cast<CallOp>(block.front());
  const bool is_all = call && call->getNextNode() == block.getTerminator() &&
                      llvm::equal(call.getResults(), block.back().getOperands());
  return is_all ? call : CallOp();
}

// The functions that stand for an op's regions, and the values from outside that they take.
struct Outlined {
  SmallVector<FlatSymbolRefAttr> functions;
  SmallVector<Value> captures;
};

std::optional<Outlined> ReuseCallees(Operation* op) {
  Outlined outlined;
  for (Region& region : op->getRegions()) {
    CallOp call = OnlyCall(region);
    if (!call) return std::nullopt;
    if (!isa<tf::WhileRegionOp>(op) && outlined.functions.empty()) {
      outlined.captures = call.getOperands();
    }
    const ValueRange expected = isa<tf::WhileRegionOp>(op) ? ValueRange(region.getArguments())
                                                           : ValueRange(outlined.captures);
    if (!llvm::equal(call.getOperands(), expected)) return std::nullopt;
    outlined.functions.push_back(call.getCalleeAttr());
  }
  return outlined;
}

// Walks the block, rather than each value's uses, so that a value which many regions capture does
// not cost quadratic time.
void ReplaceWithin(Block& block, const llvm::DenseMap<Value, Value>& replacements) {
  block.walk([&](Operation* op) {
    for (mlir::OpOperand& use : op->getOpOperands()) {
      if (const Value replacement = replacements.lookup(use.get())) use.set(replacement);
    }
  });
}

// Copies into `region` the constants that it takes from outside, so that they stay foldable.
void SinkConstants(Region& region) {
  llvm::SetVector<Value> captures;
  mlir::getUsedValuesDefinedAbove(region, captures);
  OpBuilder builder = OpBuilder::atBlockBegin(&region.front());
  llvm::DenseMap<Value, Value> copies;
  for (const Value capture : captures) {
    if (auto constant = SkipIdentities(capture).getDefiningOp<tf::ConstOp>()) {
      copies[capture] = AsType(builder, builder.clone(*constant)->getResult(0), capture.getType());
    }
  }
  ReplaceWithin(region.front(), copies);
}

std::string FunctionName(Region& region) {
  Operation* op = region.getParentOp();
  const bool first = region.getRegionNumber() == 0;
  if (isa<tf::WhileRegionOp>(op)) return first ? "while_cond" : "while_body";
  auto choice = dyn_cast<tf::IfRegionOp>(op);
  if (!choice) return "case_branch" + std::to_string(region.getRegionNumber());
  return first ? choice.get_thenFuncName().value_or("if_then").str()
               : choice.get_elseFuncName().value_or("if_else").str();
}

FlatSymbolRefAttr MoveToFunction(Region& region, ValueRange captures, FunctionFactory& functions) {
  Operation* op = region.getParentOp();
  Block& block = region.front();
  llvm::DenseMap<Value, Value> arguments;
  for (const Value capture : captures) {
    arguments[capture] = block.addArgument(capture.getType(), capture.getLoc());
  }
  ReplaceWithin(block, arguments);

  Operation* yield = block.getTerminator();
  SmallVector<Value> results = yield->getOperands();
  if (auto loop = dyn_cast<tf::WhileRegionOp>(op)) {
    if (&region == &loop.getCond()) {
      results.truncate(1);
    } else {
      llvm::append_range(results, block.getArguments().take_back(captures.size()));
    }
  }
  OpBuilder builder(yield);
  builder.create<mlir::func::ReturnOp>(yield->getLoc(), results);
  yield->erase();

  const auto type =
      builder.getFunctionType(block.getArgumentTypes(), ValueRange(results).getTypes());
  auto function = FuncOp::create(op->getLoc(), "", type);
  functions.Add(function, FunctionName(region));
  function.getBody().takeBody(region);
  return FlatSymbolRefAttr::get(function);
}

Outlined Outline(Operation* op, FunctionFactory& functions) {
  if (std::optional<Outlined> reused = ReuseCallees(op)) return *reused;

  for (Region& region : op->getRegions()) SinkConstants(region);
  llvm::SetVector<Value> captures;
  mlir::getUsedValuesDefinedAbove(op->getRegions(), captures);

  Outlined outlined = {.functions = {}, .captures = llvm::to_vector(captures)};
  for (Region& region : op->getRegions()) {
    outlined.functions.push_back(MoveToFunction(region, outlined.captures, functions));
  }
  return outlined;
}

}  // namespace

bool IsFunctionalControlFlow(Operation* op) { return isa<tf::IfOp, tf::CaseOp, tf::WhileOp>(op); }

bool IsRegionControlFlow(Operation* op) {
  return isa<tf::IfRegionOp, tf::CaseRegionOp, tf::WhileRegionOp>(op);
}

void RefreshStatelessness(Operation* op) {
  if (!mlir::isMemoryEffectFree(op)) return;
  op->setAttr("is_stateless", mlir::BoolAttr::get(op->getContext(), true));
}

Operation* ToRegions(Operation* op, const mlir::SymbolTable& symbols) {
  if (auto loop = dyn_cast<tf::WhileOp>(op)) return Supplant(op, LoopToRegions(loop, symbols));

  OpBuilder builder(op);
  Operation* choice = nullptr;
  SmallVector<FlatSymbolRefAttr> branches;
  if (auto binary = dyn_cast<tf::IfOp>(op)) {
    branches = {binary.getThenBranchAttr(), binary.getElseBranchAttr()};
    choice = builder.create<tf::IfRegionOp>(
        op->getLoc(), op->getResultTypes(), ToBool(builder, binary.getCond(), op),
        binary.getIsStatelessAttr(), branches[0].getAttr(), branches[1].getAttr());
  } else {
    auto multiway = llvm::cast<tf::CaseOp>(op);
    llvm::append_range(branches, multiway.getBranches().getAsRange<FlatSymbolRefAttr>());
    choice = builder.create<tf::CaseRegionOp>(op->getLoc(), op->getResultTypes(),
                                              multiway.getBranchIndex(),
                                              multiway.getIsStatelessAttr(), branches.size());
  }
  for (auto [region, name] : llvm::zip(choice->getRegions(), branches)) {
    FillWithCall(region.emplaceBlock(), name, op->getOperands().drop_front(), symbols);
  }
  return Supplant(op, choice);
}

Operation* ToFunctional(Operation* op, FunctionFactory& functions) {
  const auto [names, captures] = Outline(op, functions);
  OpBuilder builder(op);
  if (auto binary = dyn_cast<tf::IfRegionOp>(op)) {
    return Supplant(
        op, builder.create<tf::IfOp>(op->getLoc(), op->getResultTypes(), op->getOperand(0),
                                     captures, names[0], names[1], binary.getIsStatelessAttr()));
  }
  if (auto multiway = dyn_cast<tf::CaseRegionOp>(op)) {
    const auto branches = builder.getArrayAttr(llvm::to_vector_of<mlir::Attribute>(names));
    return Supplant(
        op, builder.create<tf::CaseOp>(op->getLoc(), op->getResultTypes(), op->getOperand(0),
                                       captures, branches, multiway.getIsStatelessAttr()));
  }

  auto loop = llvm::cast<tf::WhileRegionOp>(op);
  SmallVector<Value> inputs = loop.getInput();
  SmallVector<mlir::Type> types(op->getResultTypes());
  for (const Value capture : captures) {
    inputs.push_back(capture);
    types.push_back(capture.getType());
  }
  return Supplant(op,
                  builder.create<tf::WhileOp>(
                      op->getLoc(), types, inputs, names[0], names[1],
                      builder.getI64IntegerAttr(static_cast<int64_t>(loop.getParallelIterations())),
                      loop.getIsStatelessAttr(), loop.getShapeInvariantAttr()));
}

Operation* Widen(Operation* op, ValueRange operands, mlir::TypeRange types) {
  mlir::OperationState state(op->getLoc(), op->getName(), op->getOperands(), op->getResultTypes(),
                             op->getAttrs());
  state.addOperands(operands);
  state.addTypes(types);
  for (Region& region : op->getRegions()) state.addRegion()->takeBody(region);
  return Supplant(op, OpBuilder(op).create(state));
}

Operation* Narrow(Operation* op, const llvm::BitVector& results) {
  const bool is_loop = isa<tf::WhileRegionOp>(op);
  if (is_loop) {
    op->eraseOperands(results);

    // What a condition yields after its predicate says nothing, and may be left out.
    Operation* verdict = op->getRegion(0).front().getTerminator();
    verdict->eraseOperands(1, verdict->getNumOperands() - 1);
  }

  mlir::OperationState state(op->getLoc(), op->getName(), op->getOperands(), {}, op->getAttrs());
  for (Region& region : op->getRegions()) {
    Block& block = region.front();
    if (!is_loop || region.getRegionNumber() != 0) block.getTerminator()->eraseOperands(results);
    if (is_loop) block.eraseArguments(results);
    state.addRegion()->takeBody(region);
  }

  SmallVector<Value> kept;
  for (const mlir::OpResult result : op->getResults()) {
    if (!results[result.getResultNumber()]) kept.push_back(result);
  }
  state.addTypes(ValueRange(kept).getTypes());
  Operation* narrowed = OpBuilder(op).create(state);
  for (auto [from, to] : llvm::zip(kept, narrowed->getResults())) from.replaceAllUsesWith(to);
  op->erase();
  return narrowed;
}

}  // namespace weir
