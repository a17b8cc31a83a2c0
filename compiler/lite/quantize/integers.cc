#include "compiler/lite/quantize/integers.h"

#include <optional>
#include <utility>

#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/quantize/conversions.h"
#include "compiler/lite/quantize/integer_layers.h"
#include "compiler/lite/quantize/levels.h"
#include "compiler/lite/quantize/op_forms.h"

namespace weir::lite {
namespace {

using mlir::Operation;
using mlir::Value;

std::optional<Scheme> Find(const Schemes& schemes, Value value) {
  const auto found = schemes.find(value);
  return found != schemes.end() ? std::optional(found->second) : std::nullopt;
}

class Rewriter {
 public:
  Rewriter(mlir::func::FuncOp function, const Evidence& evidence, IntegerPlan plan)
      : function_(function), evidence_(evidence), plan_(std::move(plan)), builder_(function) {}

  void Run(Interface interface) {
    for (const mlir::BlockArgument input : function_.getArguments()) {
      if (!IsReal(input) || IsFloat(interface.inputs)) continue;
      const auto name = function_.getArgAttr(input.getArgNumber(), tfl::kNameAttribute);
      Retype(input, StoredAs(interface.inputs, SchemeOfPort(input, name)));
    }
    for (Operation& op : function_.front().without_terminator()) {
      builder_.setInsertionPoint(&op);
      if (plan_.ops.contains(&op)) {
        MakeInteger(&op);
      } else if (FormOf(&op) != Form::kReading) {
        for (mlir::OpOperand& use : op.getOpOperands()) use.set(AsFloat(use.get()));
      }
    }

    Operation* exit = function_.front().getTerminator();
    builder_.setInsertionPoint(exit);
    for (mlir::OpOperand& use : exit->getOpOperands()) {
      const Value output = use.get();
      if (IsFloat(interface.outputs) || !WasReal(output)) {
        use.set(AsFloat(output));
        continue;
      }
      const auto name = function_.getResultAttr(use.getOperandNumber(), tfl::kNameAttribute);
      use.set(As(output, StoredAs(interface.outputs, SchemeOfPort(output, name))));
    }
  }

 private:
  bool WasReal(Value value) const { return IsReal(value) || plan_.schemes.contains(value); }

  Scheme SchemeOfPort(Value value, mlir::Attribute name) const {
    if (const std::optional<Scheme> planned = Find(plan_.schemes, value)) return *planned;
    if (FiniteConstant(value)) return OwnScheme(value);
    auto text = llvm::dyn_cast_if_present<mlir::StringAttr>(name);
    Fail("'", text ? text.str() : "", "' cannot be integers, as it has no finite range");
  }

  Scheme OwnScheme(Value value) const {
    if (const std::optional<Scheme> planned = Find(plan_.schemes, value)) return *planned;
    const std::optional<Scheme> trained = Find(evidence_.trained, value);
    if (trained && !trained->is_per_axis()) return *trained;
    Distribution constant;
    constant.Add(FiniteConstant(value).value_or(Tensor()));
    return SchemeSpanning(constant.extremes());
  }

  Value As(Value value, const std::optional<Scheme>& scheme) {
    Value& converted =
        conversions_[{value, scheme ? scheme->ToElementType(value.getContext()) : mlir::Type()}];
    if (converted) return converted;
    const std::optional<Tensor> constant = scheme ? FiniteConstant(value) : std::nullopt;
    return converted = constant && scheme
                           ? QuantizedConstant(builder_, value.getLoc(), *constant, *scheme)
                           : Convert(builder_, value, scheme);
  }

  // The rounding that the model was trained with stays, whatever its users want.
  Value AsTrained(Value value) {
    const bool is_rounded = evidence_.trained.contains(value) && plan_.schemes.contains(value);
    return is_rounded ? As(value, OwnScheme(value)) : value;
  }

  Value AsFloat(Value value) {
    return plan_.schemes.contains(value) ? As(AsTrained(value), std::nullopt) : value;
  }

  void MakeInteger(Operation* op) {
    const Form form = FormOf(op);
    const Scheme result = OwnScheme(op->getResult(0));
    if (form == Form::kWeighted) {
      MakeLayerInteger(op);
    } else {
      for (mlir::OpOperand& use : op->getOpOperands()) {
        if (!WasReal(use.get())) continue;
        use.set(As(AsTrained(use.get()), form == Form::kRescaling ? OwnScheme(use.get()) : result));
      }
    }
    for (const Value value : op->getResults()) Retype(value, result);
  }

  void MakeLayerInteger(Operation* op) {
    mlir::OpOperand& data = op->getOpOperand(LayoutOf(op).data);
    const Scheme input = OwnScheme(data.get());
    const auto seen = evidence_.observed.find(data.get());
    const std::vector<double> means =
        seen != evidence_.observed.end() ? seen->second.ChannelMeans() : std::vector<double>();
    data.set(As(data.get(), input));
    QuantizeWeightsAndBias(op, input.scale(),
                           Find(evidence_.trained, op->getOperand(kWeightsOperand)), means);
  }

  mlir::func::FuncOp function_;
  const Evidence& evidence_;
  IntegerPlan plan_;
  mlir::OpBuilder builder_;
  llvm::DenseMap<std::pair<Value, mlir::Type>, Value> conversions_;
};

}  // namespace

void QuantizeToIntegers(mlir::func::FuncOp function, const Evidence& evidence, const OpSet& kept,
                        Interface interface) {
  Rewriter(function, evidence, PlanIntegers(function, evidence, kept, !IsFloat(interface.inputs)))
      .Run(interface);
  Tidy(function);
}

}  // namespace weir::lite
