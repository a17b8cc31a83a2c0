#include "compiler/lite/legalize/legalize_tf.h"

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/lite/legalize/rule.h"
#include "compiler/lite/legalize/through_stablehlo.h"
#include "compiler/lite/rewriting.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace weir::lite {
namespace {

bool IsEmpty(Value x) { return HasFixedShape(x) && llvm::is_contained(ShapeOf(x), 0); }

// LiteRT's kernels are not made for tensors without elements, and lowerings are. An empty list of
// axes is ordinary, though.
bool HasEmptyData(Operation* op) {
  const auto is_empty_data = [](Value x) {
    return IsEmpty(x) && !(IsKnown(x) && RankOf(x) == 1 && IsSignedInteger(DTypeOf(x)));
  };
  return llvm::any_of(op->getOperands(), is_empty_data) || llvm::any_of(op->getResults(), IsEmpty);
}

Values Constant(Operation* op) {
  mlir::OpBuilder builder(op);
  const auto value = op->getAttrOfType<mlir::ElementsAttr>("value");
  const DType dtype = DTypeOf(op->getResult(0));
  if (IsQuantized(dtype) || tf_type::IsVariant(value.getType())) {
    Unsupported("TensorFlow Lite has no constants of ", dtype);
  }
  return tfl::Create(builder, op->getLoc(), Kind::kConst, value.getType(), {}, {{"value", value}})
      ->getResults();
}

// A rule's reason for declining says more than the lowering's, unless the node is at fault.
Result<Values> Legalize(Operation* op, const Rules& rules) {
  if (llvm::isa<tf::ConstOp>(op)) return Capture([&] { return Constant(op); });
  const auto by_lowering = [&] {
    Builder builder(op);
    return LegalizeThroughStablehlo(builder, op);
  };
  const auto rule = rules.find(tf::OpType(op));
  if (rule == rules.end()) return Capture(by_lowering);
  if (HasEmptyData(op)) {
    if (Result<Values> lowered = Capture(by_lowering); lowered.ok()) return lowered;
  }

  Result<Values> direct = Capture([&] {
    const ops::OpDef* definition = tf::DefinitionOf(op);
    Node node(op, definition != nullptr ? tf::AttributesOf(op, *definition) : Attributes());
    return rule->second(node);
  });
  if (direct.ok()) return direct;
  Result<Values> lowered = Capture(by_lowering);
  return lowered.status().code() == StatusCode::kUnimplemented ? direct : lowered;
}

bool IsStructure(Operation* op) {
  return llvm::isa<mlir::CallOpInterface, tf::IfOp, tf::CaseOp, tf::WhileOp, tf::YieldOp>(op) ||
         op->getNumRegions() > 0;
}

void LegalizeModule(mlir::ModuleOp module) {
  Rules rules;
  for (const auto add : {AddArrayRules, AddMathRules, AddNetworkRules, AddStateRules}) add(rules);
  for (Operation* op : OpsIn(module)) {
    if (tf::OpType(op).empty() || IsStructure(op)) continue;
    const Result<Values> values = Legalize(op, rules);
    if (values.ok()) {
      ReplaceResults(op, *values);
    } else {
      MarkObstacle(op, values.status());
    }
  }
  EraseUnusedOps(module);
  RetypeFunctions(module);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLegalizeTfPass() {
  return MakeLitePass({"tfl-legalize-tf", "Replace tf ops with TensorFlow Lite's builtins"},
                      LegalizeModule);
}

}  // namespace weir::lite
