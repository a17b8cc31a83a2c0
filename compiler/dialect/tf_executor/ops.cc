#include "compiler/dialect/tf_executor/ops.h"

#include <cstddef>
#include <iterator>

#include "compiler/dialect/tf_type/dialect.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

// The generated definitions.
#include "compiler/dialect/tf_executor/dialect.cc.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/tf_executor/types.cc.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/tf_executor/ops.cc.inc"

namespace weir::tf_executor {
namespace {

using llvm::isa;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Type;

// An island is the only place in a graph where a constant may stand.
struct FoldInterface final : mlir::DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  bool shouldMaterializeInto(mlir::Region* region) const override {
    return isa<IslandOp>(region->getParentOp());
  }
};

struct InlinerInterface final : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation*, mlir::Region*, bool, mlir::IRMapping&) const override {
    return true;
  }

  bool isLegalToInline(mlir::Region* destination, mlir::Region* source, bool,
                       mlir::IRMapping&) const override {
    return isa<IslandOp>(destination->getParentOp()) && source->hasOneBlock();
  }
};

// Checks a node that hands its input on as `output`. Shapes are not compared:
// a Merge's inputs may differ, and a loop variable may change its shape.
LogicalResult VerifyForwarding(Operation* node, Type input, Type output) {
  const auto elements = [](Type type) {
    return mlir::UnrankedTensorType::get(mlir::getElementTypeOrSelf(type));
  };
  if (!isa<mlir::TensorType>(input)) {
    return node->emitOpError("expects data operands to have tensor type but got ") << input;
  }
  if ((tf_type::IsRef(output) && !tf_type::IsRef(input)) ||
      !tf_type::AreCompatible(elements(input), elements(output))) {
    return node->emitOpError("expects same operand and output element type but got ")
           << input << " vs " << output;
  }
  return success();
}

LogicalResult VerifyForwardsFirstOperand(Operation* node) {
  for (const mlir::Value output : node->getResults().drop_back()) {
    if (mlir::failed(VerifyForwarding(node, node->getOperand(0).getType(), output.getType()))) {
      return mlir::failure();
    }
  }
  return success();
}

size_t CountDataOperands(Operation* op) {
  return llvm::find_if(op->getOperands(), IsControl) - op->operand_begin();
}

LogicalResult VerifyControlsComeLast(Operation* op) {
  for (size_t i = CountDataOperands(op); i < op->getNumOperands(); ++i) {
    if (!IsControl(op->getOperand(i))) {
      return op->emitOpError("found non-control operand #") << i << " after control operand";
    }
  }
  return success();
}

// Checks that `terminator` gives its parent values of the types it `returns`.
LogicalResult VerifyTerminator(Operation* terminator, mlir::TypeRange returns) {
  const size_t count = CountDataOperands(terminator);
  const llvm::StringRef parent = terminator->getParentOp()->getName().stripDialect();
  if (count != returns.size()) {
    return terminator->emitOpError("has ")
           << count << " data operands, but " << parent << " returns " << returns.size();
  }
  for (auto [i, type] : llvm::enumerate(returns)) {
    if (terminator->getOperand(i).getType() != type) {
      return terminator->emitOpError("operand #") << i << " type mismatch " << parent << " results";
    }
  }
  return success();
}

}  // namespace

llvm::SmallVector<mlir::Value> InputsOf(Operation* node) {
  llvm::SmallVector<mlir::Value> inputs;
  node->walk([&](Operation* op) {
    for (const mlir::Value operand : op->getOperands()) {
      Operation* producer = operand.getDefiningOp();
      if (producer != nullptr && producer->getBlock() == node->getBlock()) {
        inputs.push_back(operand);
      }
    }
  });
  return inputs;
}

void TfExecutorDialect::initialize() {
  getContext()->loadDialect<tf_type::TfTypeDialect>();
  addTypes<ControlType, TokenType>();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialect/tf_executor/ops.cc.inc"
      >();
  addInterfaces<FoldInterface, InlinerInterface>();
}

LogicalResult GraphOp::verifyRegions() {
  if (getBody()->getNumArguments() != 0) {
    return emitOpError("expects body without any arguments");
  }
  for (Operation& node : *getBody()) {
    if (node.getDialect() != (*this)->getDialect() || isa<GraphOp>(node)) {
      return node.emitOpError("unallowed inside a tf_executor.graph region");
    }
  }
  if (mlir::failed(VerifyControlsComeLast(getFetch()))) return mlir::failure();
  return VerifyTerminator(getFetch(), getResultTypes());
}

LogicalResult IslandOp::verifyRegions() {
  if (getBody()->getNumArguments() != 0) {
    return emitOpError("expects body without any arguments");
  }
  if (llvm::any_of(getYield().getFetches(), IsControl)) {
    return getYield().emitOpError("cannot yield a control edge");
  }
  return VerifyTerminator(getYield(), getOutputs().getTypes());
}

YieldOp IslandOp::getYield() { return llvm::cast<YieldOp>(getBody()->back()); }

Operation* IslandOp::getWrappedOp() {
  if (!llvm::hasSingleElement(getBody()->without_terminator())) return nullptr;
  Operation& op = getBody()->front();
  return llvm::equal(op.getResults(), getYield().getFetches()) ? &op : nullptr;
}

IslandOp IslandOp::wrap(mlir::OpBuilder& builder, Operation* op, mlir::ValueRange controls) {
  auto island = builder.create<IslandOp>(op->getLoc(), op->getResultTypes(),
                                         builder.getType<ControlType>(), controls);
  const mlir::OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&island.getBodyRegion());
  if (op->getBlock() != nullptr) op->remove();
  builder.insert(op);
  builder.create<YieldOp>(op->getLoc(), op->getResults());
  return island;
}

void IslandOp::spill(mlir::Block* block, mlir::Block::iterator position) {
  for (auto [output, value] : llvm::zip(getOutputs(), getYield().getFetches())) {
    output.replaceAllUsesWith(value);
  }
  auto& ops = getBody()->getOperations();
  block->getOperations().splice(position, ops, ops.begin(), std::prev(ops.end()));
}

LogicalResult SwitchOp::verify() { return VerifyForwardsFirstOperand(*this); }
LogicalResult EnterOp::verify() { return VerifyForwardsFirstOperand(*this); }
LogicalResult ExitOp::verify() { return VerifyForwardsFirstOperand(*this); }

LogicalResult SwitchNOp::verify() {
  if (getOutputs().empty() || getOutputs().size() != getNumOuts()) {
    return emitOpError("expect `num_outs` (")
           << getNumOuts() << ") results but got " << getOutputs().size();
  }
  return VerifyForwardsFirstOperand(*this);
}

mlir::OperandRange MergeOp::getInputs() {
  return getOperands().take_front(CountDataOperands(*this));
}

mlir::OperandRange MergeOp::getControlInputs() {
  return getOperands().drop_front(CountDataOperands(*this));
}

LogicalResult MergeOp::verify() {
  if (getInputs().empty()) return emitOpError("expects a non-control input");
  for (const Type input : getInputs().getTypes()) {
    if (mlir::failed(VerifyForwarding(*this, input, getOutput().getType()))) {
      return mlir::failure();
    }
  }
  return VerifyControlsComeLast(*this);
}

LogicalResult NextIterationSourceOp::verify() {
  if (!getToken().hasOneUse()) {
    return emitOpError("expects a single user for produced token");
  }
  if (!isa<NextIterationSinkOp>(*getToken().user_begin())) {
    return emitOpError("token should be consumed by a sink op");
  }
  return success();
}

LogicalResult NextIterationSinkOp::verify() {
  auto source = getToken().getDefiningOp<NextIterationSourceOp>();
  if (!source || source->getBlock() != (*this)->getBlock()) {
    return emitOpError("expects a token produced by a tf_executor.NextIteration.Source op");
  }
  return VerifyForwarding(*this, getInput().getType(), source.getOutput().getType());
}

}  // namespace weir::tf_executor
