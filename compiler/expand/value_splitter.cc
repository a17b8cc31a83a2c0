#include "compiler/expand/value_splitter.h"

#include "compiler/dialect/stablehlo/ops.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"

namespace weir::expand {

void ValueSplitter::Run(mlir::Block& block) {
  Visit(block);
  for (mlir::Operation* op : old_ops_) {
    op->dropAllReferences();
  }
  for (mlir::Operation* op : old_ops_) {
    op->erase();
  }
  for (const auto& [owner, count] : old_arguments_) {
    owner->eraseArguments(0, count);
  }
}

void ValueSplitter::Visit(mlir::Block& block) {
  const auto is_split = [&](mlir::Type type) { return IsSplit(type); };
  for (mlir::Operation& op : block) {
    if (llvm::any_of(op.getOperandTypes(), is_split) ||
        llvm::any_of(op.getResultTypes(), is_split)) {
      Define(op.getResults(), Split(&op));
      old_ops_.push_back(&op);
      continue;
    }
    for (mlir::Region& region : op.getRegions()) {
      if (!region.hasOneBlock() || llvm::any_of(region.getArgumentTypes(), is_split)) {
        AtSiteOf(&op, [] { Unsupported("this op is not StableHLO"); });
      }
      Visit(region.front());
    }
  }
}

void ValueSplitter::Define(mlir::ValueRange values, mlir::ValueRange parts) {
  for (mlir::Value value : values) {
    const std::optional<Types> types = PartsOf(value.getType());
    if (types) {
      parts_[value] = parts.take_front(types->size());
    } else {
      value.replaceAllUsesWith(parts.front());
    }
    parts = parts.drop_front(types ? types->size() : 1);
  }
}

Values ValueSplitter::Parts(mlir::ValueRange values) {
  Values parts;
  for (const mlir::Value value : values) {
    parts.append(IsSplit(value.getType()) ? parts_.at(value) : Values{value});
  }
  return parts;
}

// A comparator takes its arguments in pairs, and so it must their parts.
void ValueSplitter::SplitArguments(mlir::Block& block, bool in_pairs) {
  const unsigned count = block.getNumArguments();
  const unsigned group = in_pairs ? 2 : 1;
  for (unsigned first = 0; first < count; first += group) {
    const mlir::BlockArgument old = block.getArgument(first);
    llvm::SmallVector<Values, 2> parts(group);
    for (const mlir::Type type : PartsOf(old.getType()).value_or(Types{old.getType()})) {
      for (Values& member : parts) {
        member.push_back(block.addArgument(type, old.getLoc()));
      }
    }
    for (unsigned member = 0; member < group; ++member) {
      Define(block.getArgument(first + member), parts[member]);
    }
  }
  old_arguments_.emplace_back(&block, count);
}

Values ValueSplitter::Rebuild(mlir::Operation* op) {
  mlir::OperationState state(op->getLoc(), op->getName());
  state.addOperands(Parts(op->getOperands()));
  state.addAttributes(op->getAttrDictionary().getValue());
  for (const mlir::Type type : op->getResultTypes()) {
    state.addTypes(PartsOf(type).value_or(Types{type}));
  }
  for (mlir::Region& region : op->getRegions()) {
    state.addRegion()->takeBody(region);
  }
  mlir::Operation* rebuilt = mlir::OpBuilder(op).create(state);
  for (mlir::Region& region : rebuilt->getRegions()) {
    SplitArguments(region.front(), llvm::isa<stablehlo::SortOp>(op));
    Visit(region.front());
  }
  return Values(rebuilt->getResults());
}

}  // namespace weir::expand
