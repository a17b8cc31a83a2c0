#include "compiler/bridge/spmd/segments.h"

#include <algorithm>
#include <utility>

#include "compiler/bridge/spmd/exchanges.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::spmd {
namespace {

using collectives::Block;
using collectives::Step;
using mlir::Operation;
using mlir::Value;
using stablehlo::OpKind;

// A longer chain of ops on constants is computed once, and passed on.
constexpr int kLongestCopiedChain = 12;

bool IsCheap(OpKind kind) {
  return stablehlo::IsElementwise(kind) ||
         llvm::is_contained(
             {OpKind::kBroadcastInDim, OpKind::kConstant, OpKind::kDynamicSlice, OpKind::kIota,
              OpKind::kPad, OpKind::kPartitionId, OpKind::kReplicaId, OpKind::kReshape,
              OpKind::kReverse, OpKind::kSlice, OpKind::kTranspose},
             kind);
}

void CollectReads(const Step& step, std::vector<int>& reads) {
  llvm::append_range(reads, step.operands);
  for (const Block& block : step.blocks) {
    llvm::append_range(reads, block.results);
    for (const Step& inner : block.steps) CollectReads(inner, reads);
  }
}

// A block releases only its own registers: those around it may be read in its next round.
void MarkReleases(Block& block) {
  llvm::DenseSet<int> pending(block.arguments.begin(), block.arguments.end());
  for (const Step& step : block.steps) pending.insert_range(step.results);
  for (const int result : block.results) pending.erase(result);

  for (Step& step : llvm::reverse(block.steps)) {
    std::vector<int> touched = step.results;
    CollectReads(step, touched);
    llvm::copy_if(touched, std::back_inserter(step.released),
                  [&](int number) { return pending.erase(number); });
  }
}

class Cutter {
 public:
  SegmentedProgram Run(mlir::func::FuncOp function) {
    function.walk<mlir::WalkOrder::PreOrder>([&](Operation* op) { Classify(op); });
    result_.program.main = Cut(function.front());
    return std::move(result_);
  }

 private:
  // A segment under construction.
  struct Draft {
    mlir::func::FuncOp function;
    mlir::IRMapping copies;
    Step step;
  };

  void Classify(Operation* op) {
    if (IsExchange(op)) {
      for (Operation* outer = op; outer != nullptr && borders_.insert(outer).second;) {
        outer = outer->getParentOp();
      }
    }
    if (!IsCheap(stablehlo::KindOf(op))) return;

    int length = 1;
    for (const Value operand : op->getOperands()) {
      length = std::max(length, chain_lengths_.lookup_or(operand, kLongestCopiedChain) + 1);
    }
    if (length <= kLongestCopiedChain) chain_lengths_[op->getResult(0)] = length;
  }

  bool IsCopied(Value value) const { return chain_lengths_.contains(value); }

  Block Cut(mlir::Block& source) {
    Block block = {.arguments = NewRegisters(source.getArguments())};
    llvm::SetVector<Operation*> pending;
    for (Operation& op : source) {
      const bool is_last = &op == &source.back();
      if (!is_last && !borders_.contains(&op)) {
        if (op.getNumResults() != 1 || !IsCopied(op.getResult(0))) pending.insert(&op);
        continue;
      }
      AddSegment(pending, op.getOperands(), block);
      pending.clear();
      if (is_last) {
        block.results = RegistersOf(op.getOperands());
      } else {
        block.steps.push_back(StepOf(&op));
      }
    }
    MarkReleases(block);
    return block;
  }

  Step StepOf(Operation* op) {
    Step step = {.operands = RegistersOf(op->getOperands())};
    if (IsExchange(op)) {
      step.kind = Step::Kind::kExchange;
      step.number = static_cast<int>(result_.program.exchanges.size());
      result_.program.exchanges.push_back(ExchangeOf(op));
    } else {
      step.kind = llvm::isa<stablehlo::WhileOp>(op) ? Step::Kind::kWhile : Step::Kind::kCase;
    }
    for (mlir::Region& region : op->getRegions()) step.blocks.push_back(Cut(region.front()));
    // False is 0.
    if (llvm::isa<stablehlo::IfOp>(op)) std::ranges::reverse(step.blocks);
    step.results = NewRegisters(op->getResults());
    return step;
  }

  // The segment also gives those of the values `wanted` next that would otherwise only be copied.
  void AddSegment(const llvm::SetVector<Operation*>& ops, mlir::ValueRange wanted, Block& block) {
    llvm::SetVector<Value> results;
    for (Operation* op : ops) {
      const auto is_outside = [&](Operation* user) {
        return !ops.contains(op->getBlock()->findAncestorOpInBlock(*user));
      };
      for (const Value result : op->getResults()) {
        if (llvm::any_of(result.getUsers(), is_outside)) results.insert(result);
      }
    }
    results.insert_range(llvm::make_filter_range(wanted, [&](Value x) { return IsCopied(x); }));
    if (ops.empty() && results.empty()) return;

    const mlir::Location location = ops.empty() ? results.front().getLoc() : ops.front()->getLoc();
    Draft draft = NewDraft(location);
    auto builder = mlir::OpBuilder::atBlockEnd(&draft.function.front());
    for (Operation* op : ops) Copy(op, draft, builder);
    llvm::SmallVector<Value> returned;
    for (const Value result : results) returned.push_back(Provide(result, draft, builder));
    mlir::func::ReturnOp::create(builder, location, returned);
    expand::UpdateSignature(draft.function);

    draft.step.results = NewRegisters(results.getArrayRef());
    block.steps.push_back(std::move(draft.step));
  }

  Draft NewDraft(mlir::Location location) {
    const auto number = static_cast<int>(result_.segments.size());
    auto function = mlir::func::FuncOp::create(
        location, "main", mlir::FunctionType::get(location.getContext(), {}, {}));
    function.addEntryBlock();
    result_.segments.emplace_back(mlir::ModuleOp::create(location))->push_back(function);
    return {.function = function, .step = {.number = number}};
  }

  void Copy(Operation* op, Draft& draft, mlir::OpBuilder& builder) {
    llvm::SetVector<Value> inputs(op->operand_begin(), op->operand_end());
    mlir::getUsedValuesDefinedAbove(op->getRegions(), inputs);
    for (const Value input : inputs) Provide(input, draft, builder);
    builder.clone(*op, draft.copies);
  }

  Value Provide(Value value, Draft& draft, mlir::OpBuilder& builder) {
    if (draft.copies.contains(value)) return draft.copies.lookup(value);

    if (IsCopied(value)) {
      Copy(value.getDefiningOp(), draft, builder);
    } else {
      draft.copies.map(value, draft.function.front().addArgument(value.getType(), value.getLoc()));
      draft.step.operands.push_back(registers_.at(value));
    }
    return draft.copies.lookup(value);
  }

  std::vector<int> NewRegisters(mlir::ValueRange values) {
    for (const Value value : values) registers_[value] = result_.program.register_count++;
    return RegistersOf(values);
  }

  std::vector<int> RegistersOf(mlir::ValueRange values) const {
    std::vector<int> numbers;
    for (const Value value : values) numbers.push_back(registers_.at(value));
    return numbers;
  }

  SegmentedProgram result_;
  // The exchanges, and the ops around them.
  llvm::DenseSet<Operation*> borders_;
  // Of the values that segments copy rather than pass on.
  llvm::DenseMap<Value, int> chain_lengths_;
  llvm::DenseMap<Value, int> registers_;
};

}  // namespace

SegmentedProgram CutAtExchanges(mlir::func::FuncOp function) { return Cutter().Run(function); }

}  // namespace weir::spmd
