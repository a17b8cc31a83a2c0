#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/lite/builder/layers.h"
#include "compiler/lite/fusion/fusions.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::lite {
namespace {

// The order of the gates' columns in Keras's weights.
enum Gate : uint8_t { kInput, kForget, kCell, kOutput };

// The matchers below give null on a mismatch, and take null too.

Operation* Made(Value x, std::initializer_list<llvm::StringRef> op_types) {
  Operation* op = x ? SkipIdentities(x).getDefiningOp() : nullptr;
  return llvm::is_contained(op_types, tf::OpType(op)) ? op : nullptr;
}

Value InputOf(Value x, llvm::StringRef op_type) {
  Operation* op = Made(x, {op_type});
  return op != nullptr ? SkipIdentities(op->getOperand(0)) : Value();
}

// `x` before any ops that only add or remove axes of size 1.
Value Unshaped(Value x) {
  while (Operation* op = Made(x, {"ExpandDims", "Reshape"})) {
    if (RankOf(op->getOperand(0)) > 1 && tf::OpType(op) == "Reshape") break;
    x = op->getOperand(0);
  }
  return SkipIdentities(x);
}

// The operands of a tree of these ops.
Values Leaves(Value root, std::initializer_list<llvm::StringRef> op_types) {
  constexpr size_t kMostLeaves = 8;
  Values leaves;
  Values pending = {root};
  while (!pending.empty()) {
    const Value next = SkipIdentities(pending.pop_back_val());
    Operation* op = Made(next, op_types);
    if (op != nullptr && pending.size() + leaves.size() < kMostLeaves) {
      llvm::append_range(pending, op->getOperands());
    } else {
      leaves.push_back(next);
    }
  }
  return leaves;
}

Values Terms(Value sum) { return Leaves(sum, {"Add", "AddV2", "BiasAdd"}); }

class LoopMatcher {
 public:
  explicit LoopMatcher(tf::WhileRegionOp loop) : loop_(loop), body_(loop.getBody().front()) {}

  Values Fuse() {
    if (!llvm::all_of(body_, [](Operation& op) { return mlir::isMemoryEffectFree(&op); }))
      return {};
    const auto found = llvm::find_if(body_.getArguments(), [&](Value h) { return MatchCell(h); });
    if (found == body_.args_end() || !RunsOnceForEachStep()) return {};

    Builder builder(loop_);
    const Value outputs = RunLstm(builder, lstm_);
    const Size steps = builder.SizesOf(outputs).front();
    const Value last = builder.Gather(outputs, builder.Int(builder.Combine(Kind::kSub, steps, 1)));
    Values results(loop_.getNumResults());
    for (const mlir::BlockArgument variable : body_.getArguments()) {
      const unsigned index = variable.getArgNumber();
      if (loop_.getResult(index).use_empty()) continue;
      const Value row = RowWritten(variable, Next(*found));
      if (variable == *found) {
        results[index] = last;
      } else if (row && IsCounter(row) && HasRowForEachStep(Initial(variable))) {
        results[index] = outputs;
      } else if (row && KnownScalar(row) == 0 && ShapeOf(Initial(variable)).at(0) == 1) {
        results[index] = builder.Reshape(last, ShapeOf(Initial(variable)));
      } else {
        return {};
      }
    }
    return results;
  }

 private:
  // These take an argument of either region.
  static unsigned IndexOf(Value variable) {
    return llvm::cast<mlir::BlockArgument>(variable).getArgNumber();
  }
  Value Initial(Value variable) { return SkipIdentities(loop_.getOperand(IndexOf(variable))); }
  Value Next(Value variable) { return SkipIdentities(body_.back().getOperand(IndexOf(variable))); }

  bool IsVariable(Value x) {
    return llvm::isa_and_present<mlir::BlockArgument>(x) &&
           x.getParentBlock()->getParentOp() == loop_;
  }

  bool IsOutside(Value x) { return !loop_->isAncestor(x.getParentBlock()->getParentOp()); }

  // 0, 1, 2...
  bool IsCounter(Value x) {
    if (!IsVariable(x) || KnownScalar(Initial(x)) != 0) return false;
    const Values terms = Terms(Next(x));
    return terms.size() == 2 && llvm::is_contained(terms, body_.getArgument(IndexOf(x))) &&
           llvm::any_of(terms, [](Value term) { return KnownScalar(term) == 1; });
  }

  // Whether `x` is a gate's columns of the split that all the gates share, after `activation`.
  bool IsGate(Value x, llvm::StringRef activation, Gate gate) {
    const auto columns = llvm::dyn_cast_if_present<mlir::OpResult>(InputOf(x, activation));
    if (!columns || tf::OpType(columns.getOwner()) != "Split" || columns.getResultNumber() != gate)
      return false;
    if (split_ == nullptr) split_ = columns.getOwner();
    return split_ == columns.getOwner();
  }

  // What the sigmoid of that gate multiplies in `product`.
  Value Gated(Value product, Gate gate) {
    Operation* multiply = Made(product, {"Mul"});
    for (unsigned side = 0; multiply != nullptr && side < 2; ++side) {
      if (IsGate(multiply->getOperand(side), "Sigmoid", gate))
        return SkipIdentities(multiply->getOperand(1 - side));
    }
    return {};
  }

  // h = sigmoid(o) * tanh(c), where c = sigmoid(f) * c + sigmoid(i) * tanh(g).
  bool MatchCell(Value h) {
    split_ = nullptr;
    const Value next_cell = InputOf(Gated(Next(h), kOutput), "Tanh");
    if (!next_cell) return false;
    Values terms = Terms(next_cell);
    if (terms.size() != 2) return false;
    if (!Gated(terms[0], kForget)) std::swap(terms[0], terms[1]);
    const Value cell = Gated(terms[0], kForget);
    if (!IsVariable(cell) || Next(cell) != next_cell ||
        !IsGate(Gated(terms[1], kInput), "Tanh", kCell))
      return false;

    lstm_ = {.initial_output = Initial(h), .initial_cell = Initial(cell)};
    return split_->getNumResults() == kOutput + 1 &&
           FromFront(KnownInts(split_->getOperand(0)).at(0), 2) == 1 &&
           llvm::all_of(Terms(split_->getOperand(1)),
                        [&](Value term) { return MatchTerm(term, h); }) &&
           lstm_.sequence && lstm_.output_weights;
  }

  // One of x * W, h * U and the bias.
  bool MatchTerm(Value term, Value h) {
    const auto take = [&](Value& slot, Value constant) {
      if (slot || !IsKnown(constant)) return false;
      slot = IsOutside(constant) ? constant : Builder(loop_).Constant(KnownValue(constant).value());
      return true;
    };
    Operation* product = Made(term, {"MatMul"});
    if (product == nullptr) return take(lstm_.bias, term);
    for (const char* name : {"transpose_a", "transpose_b"}) {
      if (auto flag = product->getAttrOfType<mlir::BoolAttr>(name); flag && flag.getValue())
        return false;
    }
    const Value x = SkipIdentities(product->getOperand(0));
    if (x == h) return take(lstm_.output_weights, product->getOperand(1));

    Operation* read = Made(x, {"GatherV2"});
    if (read == nullptr || !IsOutside(read->getOperand(0)) ||
        !IsCounter(SkipIdentities(read->getOperand(1))) || KnownScalar(read->getOperand(2)) != 0) {
      return false;
    }
    lstm_.sequence = SkipIdentities(read->getOperand(0));
    return take(lstm_.input_weights, product->getOperand(1));
  }

  bool IsStepCount(Value count) {
    const int64_t steps = ShapeOf(lstm_.sequence).at(0);
    if (steps != kOpen) return steps > 0 && KnownScalar(count) == steps;
    Operation* pick = Made(Unshaped(count), {"StridedSlice"});
    if (pick == nullptr || RankOf(pick->getResult(0)) != 0) return false;
    return InputOf(pick->getOperand(0), "Shape") == lstm_.sequence &&
           KnownScalar(pick->getOperand(1)) == 0;
  }

  bool RunsOnceForEachStep() {
    return llvm::all_of(
        Leaves(loop_.getCond().front().back().getOperand(0), {"LogicalAnd"}), [&](Value test) {
          Operation* less = Made(test, {"Less"});
          return less != nullptr && IsCounter(SkipIdentities(less->getOperand(0))) &&
                 IsStepCount(less->getOperand(1));
        });
  }

  // The row of `rows` that each iteration sets to `item`.
  Value RowWritten(Value rows, Value item) {
    Operation* write = Made(Next(rows), {"TensorScatterUpdate"});
    if (write == nullptr || SkipIdentities(write->getOperand(0)) != rows ||
        InputOf(write->getOperand(2), "ExpandDims") != item) {
      return {};
    }
    return Unshaped(write->getOperand(1));
  }

  bool HasRowForEachStep(Value rows) {
    const int64_t count = ShapeOf(rows).at(0);
    if (count != kOpen) return count == ShapeOf(lstm_.sequence).at(0);
    const Value first = InputOf(InputOf(rows, "Fill"), "ConcatV2");
    return first && IsStepCount(first);
  }

  tf::WhileRegionOp loop_;
  mlir::Block& body_;
  Operation* split_ = nullptr;
  Lstm lstm_;
};

}  // namespace

Values FuseLstmLoop(Operation* op) {
  auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op);
  return loop ? LoopMatcher(loop).Fuse() : Values();
}

}  // namespace weir::lite
