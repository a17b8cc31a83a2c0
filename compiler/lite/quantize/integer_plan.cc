#include "compiler/lite/quantize/integer_plan.h"

#include <algorithm>
#include <optional>

#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/quantize/conversions.h"
#include "compiler/lite/quantize/levels.h"
#include "compiler/lite/quantize/op_forms.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::lite {
namespace {

using enum tfl::Kind;
using mlir::Operation;
using mlir::Value;

bool IsConstant(Value value) { return tfl::IsConstant(value.getDefiningOp()); }

llvm::SmallVector<Value> RealOperands(Operation* op) {
  return llvm::filter_to_vector(op->getOperands(), IsReal);
}

// The largest values of such a tensor are the answer, so its range leaves none out.
bool NeedsExtremes(Value value) {
  return llvm::any_of(value.getUsers(), [](Operation* user) {
    return user->hasTrait<mlir::OpTrait::IsTerminator>() || FormOf(user) == Form::kFloatOnly ||
           llvm::is_contained({kSoftmax, kLogSoftmax, kArgMax, kArgMin, kReduceMax, kReduceMin},
                              tfl::KindOf(user));
  });
}

class Planner {
 public:
  Planner(mlir::func::FuncOp function, const Evidence& evidence, const OpSet& kept)
      : block_(function.front()), evidence_(evidence), kept_(kept) {}

  IntegerPlan Run(bool has_integer_inputs) {
    for (Operation& op : block_) NoteWhatMustStayFloat(&op);
    for (Operation& op : llvm::reverse(block_)) NoteIndexArithmetic(&op);
    for (Operation& op : llvm::reverse(block_))
      llvm::for_each(op.getResults(), [&](Value result) { Propose(result); });
    for (const Value argument : block_.getArguments()) {
      Propose(argument);
      if (has_integer_inputs) integers_.insert(argument);
    }
    for (Operation& op : block_.without_terminator()) {
      if (!MayBeInteger(&op) || !Settle(&op)) continue;
      plan_.ops.insert(&op);
      integers_.insert_range(op.getResults());
    }
    return std::move(plan_);
  }

 private:
  const Distribution* Observed(Value value) const {
    const auto found = evidence_.observed.find(value);
    return found != evidence_.observed.end() && found->second.is_finite() ? &found->second
                                                                          : nullptr;
  }

  // Whether the op adds a mask, such as attention's, beside which the other operand is less than a
  // step.
  bool AddsMask(Operation* op) const {
    constexpr float kSteps = 255;
    constexpr float kLeastMask = 1000;
    if (tfl::KindOf(op) != kAdd && tfl::KindOf(op) != kSub) return false;
    const Distribution* sum = Observed(op->getResult(0));
    if (sum == nullptr || sum->extremes().low > -kLeastMask) return false;
    return llvm::any_of(op->getOperands(), [&](Value operand) {
      const Distribution* term = Observed(operand);
      return term != nullptr && term->extremes().width() * kSteps < sum->extremes().width();
    });
  }

  void NoteWhatMustStayFloat(Operation* op) {
    const auto is_from_shapes = [&](Value value) { return from_shapes_.contains(value); };
    const auto is_known = [&](Value value) { return IsConstant(value) || is_from_shapes(value); };
    if (tfl::KindOf(op) == kShape || (llvm::any_of(op->getOperands(), is_from_shapes) &&
                                      llvm::all_of(op->getOperands(), is_known))) {
      from_shapes_.insert_range(op->getResults());
    }
    const auto is_masked = [&](Value value) { return masked_.contains(value); };
    if (AddsMask(op) || (llvm::any_of(op->getOperands(), is_masked) && !FixedResultScheme(op) &&
                         tfl::KindOf(op) != kExp && FormOf(op) != Form::kReading)) {
      masked_.insert_range(op->getResults());
    }
  }

  // An index that is a step off selects something else altogether. The users of `op` come first.
  void NoteIndexArithmetic(Operation* op) {
    if (op->use_empty() || FormOf(op) == Form::kWeighted) return;
    const mlir::Type element = mlir::getElementTypeOrSelf(op->getResult(0));
    const bool makes_indices =
        tfl::KindOf(op) == kCast && (element.isInteger(32) || element.isInteger(64));
    const auto is_for_indices = [&](Operation* user) { return for_indices_.contains(user); };
    if (makes_indices || llvm::all_of(op->getUsers(), is_for_indices)) for_indices_.insert(op);
  }

  bool MayBeInteger(Operation* op) const {
    const Form form = FormOf(op);
    return form != Form::kFloatOnly && form != Form::kReading && !kept_.contains(op) &&
           !from_shapes_.contains(op->getResult(0)) && !for_indices_.contains(op);
  }

  std::optional<Scheme> Find(Value value) const {
    const auto found = plan_.schemes.find(value);
    return found != plan_.schemes.end() ? std::optional(found->second) : std::nullopt;
  }

  // The users of `value` have their proposals already.
  std::optional<Scheme> ProposalFor(Value value) const {
    if (const auto trained = evidence_.trained.find(value); trained != evidence_.trained.end()) {
      return trained->second;
    }
    if (masked_.contains(value)) return std::nullopt;

    // What is only selected from needs no more range than the selection, and no second rounding.
    Operation* user = value.hasOneUse() ? *value.user_begin() : nullptr;
    if (user != nullptr && FormOf(user) == Form::kSelecting && MayBeInteger(user) &&
        user->getNumResults() == 1 && Find(user->getResult(0))) {
      return Find(user->getResult(0));
    }
    const Distribution* seen = Observed(value);
    if (seen == nullptr) return std::nullopt;
    Range range = seen->WithHeadroom(NeedsExtremes(value) ? seen->extremes() : seen->BestRange());
    if (user != nullptr) {
      const Range sensitive = SensitiveRange(user);
      range = {std::max(range.low, sensitive.low), std::min(range.high, sensitive.high)};
    }
    return SchemeSpanning(range);
  }

  void Propose(Value value) {
    if (!IsReal(value) || IsConstant(value)) return;
    if (const std::optional<Scheme> scheme = ProposalFor(value)) plan_.schemes[value] = *scheme;
  }

  // The one scheme of an op whose tensors share it.
  std::optional<Scheme> SharedScheme(Operation* op, llvm::ArrayRef<Value> operands) const {
    const bool is_trained = evidence_.trained.contains(op->getResult(0));
    if (operands.size() == 1 && !is_trained) {
      const std::optional<Tensor> table = FiniteConstant(operands[0]);
      if (!table) return Find(operands[0]);
      Distribution distribution;
      distribution.Add(*table);
      return SchemeSpanning(distribution.extremes());
    }
    if (Find(op->getResult(0))) return Find(op->getResult(0));
    const auto schemes = llvm::map_range(operands, [&](Value operand) { return Find(operand); });
    return llvm::all_equal(llvm::to_vector(schemes)) ? Find(operands[0]) : std::nullopt;
  }

  // Gives the results their last schemes. False if the op stays in float.
  bool Settle(Operation* op) {
    const llvm::SmallVector<Value> operands = RealOperands(op);
    const auto has_range = [&](Value value) {
      return IsConstant(value) ? FiniteConstant(value).has_value() : Find(value).has_value();
    };
    if (operands.empty() || !llvm::all_of(operands, has_range)) return false;

    std::optional<Scheme> scheme = FixedResultScheme(op);
    if (const Form form = FormOf(op); form == Form::kSelecting || form == Form::kBlending) {
      // Moving floats as integers would only lose precision.
      const auto is_integer = [&](Value value) {
        return integers_.contains(value) || evidence_.trained.contains(value);
      };
      const bool is_lookup = IsConstant(operands[0]) && !evidence_.observed.empty();
      if (llvm::none_of(operands, is_integer) && !is_lookup) return false;
      scheme = SharedScheme(op, operands);
    } else if (!scheme) {
      scheme = Find(op->getResult(0));
    }
    if (!scheme) return false;
    for (const Value result : op->getResults()) plan_.schemes[result] = *scheme;
    return true;
  }

  mlir::Block& block_;
  const Evidence& evidence_;
  const OpSet& kept_;
  llvm::DenseSet<Value> from_shapes_;
  OpSet for_indices_;
  llvm::DenseSet<Value> masked_;
  llvm::DenseSet<Value> integers_;
  IntegerPlan plan_;
};

// What `dequantize` gives, as a constant. Null unless it is one.
Value RoundedConstant(Operation* dequantize, const Scheme& scheme) {
  const Value stored = dequantize->getOperand(0);
  std::optional<Tensor> levels = tfl::ConstantValue(stored);
  if (Operation* quantize = tfl::DefinedBy(stored, kQuantize)) {
    const std::optional<Tensor> real = FiniteConstant(quantize->getOperand(0));
    if (real) levels = Quantize(*real, scheme);
  }
  if (!levels) return {};
  mlir::OpBuilder builder(dequantize);
  return tfl::CreateConstant(builder, dequantize->getLoc(), Dequantize(*levels, scheme));
}

// The float tensor that is rounded only to become the operand of `dequantize`, or null.
Value RoundedActivation(Operation* dequantize) {
  Operation* quantize = tfl::DefinedBy(dequantize->getOperand(0), kQuantize);
  if (quantize == nullptr || !quantize->hasOneUse()) return {};
  const Value real = quantize->getOperand(0);
  return IsReal(real) && real.hasOneUse() ? real : Value();
}

}  // namespace

void TakeTrainedSchemes(mlir::func::FuncOp function, Evidence& evidence) {
  for (Operation& op : function.front()) {
    if (tfl::KindOf(&op) != kDequantize) continue;
    const std::optional<Scheme> scheme = Scheme::Of(op.getOperand(0).getType());
    if (!scheme || SizeOf(scheme->storage) != 1) continue;
    Value real = RoundedConstant(&op, *scheme);
    if (!real && !scheme->is_per_axis()) real = RoundedActivation(&op);
    if (!real || !evidence.trained.try_emplace(real, StoredAs(DType::kInt8, *scheme)).second)
      continue;
    op.getResult(0).replaceAllUsesWith(real);
    if (const auto seen = evidence.observed.find(op.getResult(0));
        seen != evidence.observed.end()) {
      Distribution rounded = std::move(seen->second);
      evidence.observed.erase(seen);
      evidence.observed[real] = std::move(rounded);
    }
  }
  Tidy(function);
}

IntegerPlan PlanIntegers(mlir::func::FuncOp function, const Evidence& evidence, const OpSet& kept,
                         bool has_integer_inputs) {
  return Planner(function, evidence, kept).Run(has_integer_inputs);
}

}  // namespace weir::lite
