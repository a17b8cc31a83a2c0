#include "compiler/lite/legalize/through_stablehlo.h"

#include "compiler/bridge/legalize.h"
#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node_attributes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/lite/from_stablehlo/translate.h"
#include "compiler/ops/builtin_ops.h"

namespace weir::lite {
namespace {

using mlir::func::FuncOp;

// Stands for an open size. It is larger than most windows, and a multiple of most strides.
constexpr int64_t kExampleSize = 240;

// Null unless `x` is a constant or has no elements.
mlir::ElementsAttr ElementsOf(Value x) {
  if (IsKnown(x)) return x.getDefiningOp()->getAttrOfType<mlir::ElementsAttr>("value");
  if (!HasFixedShape(x) || ElementCount(ShapeOf(x)) > 0) return {};
  return tf::ToAttribute(Tensor(DTypeOf(x), ShapeOf(x)), x.getContext());
}

// A function of `op` alone, whose arguments are the operands that are not constants.
struct Isolated {
  explicit Isolated(Operation* op) : module(mlir::ModuleOp::create(op->getLoc())) {
    auto builder = mlir::OpBuilder::atBlockBegin(module->getBody());
    function = builder.create<FuncOp>(op->getLoc(), "main", builder.getFunctionType({}, {}));
    builder.setInsertionPointToStart(function.addEntryBlock());
    mlir::IRMapping copies;
    for (const Value operand : op->getOperands()) {
      if (copies.contains(operand)) continue;
      if (const mlir::ElementsAttr elements = ElementsOf(operand)) {
        copies.map(operand, builder.create<tf::ConstOp>(op->getLoc(), elements).getResult());
      } else {
        copies.map(operand, function.front().addArgument(operand.getType(), op->getLoc()));
        arguments.push_back(operand);
      }
    }
    Values used;
    for (const auto [old, copy] :
         llvm::zip(op->getResults(), builder.clone(*op, copies)->getResults())) {
      if (!old.use_empty()) used.push_back(copy);
    }
    builder.create<mlir::func::ReturnOp>(op->getLoc(), used);
  }

  mlir::OwningOpRef<mlir::ModuleOp> module;
  FuncOp function;
  Values arguments;
};

bridge::ExampleArgument ExampleOf(Value x) {
  const DType dtype = IsQuantized(DTypeOf(x)) ? ComponentType(DTypeOf(x)) : DTypeOf(x);
  bridge::ExampleArgument example{.dtype = dtype, .shape = ShapeOf(x)};
  for (int64_t& size : example.shape) {
    example.open.push_back(size == kOpen);
    if (size == kOpen) size = kExampleSize;
  }
  return example;
}

void RequireConstantShapeInputs(Operation* op) {
  const ops::OpDef* definition = tf::DefinitionOf(op);
  if (definition == nullptr) Unsupported("Weir does not know the op");
  const Attributes attributes = tf::AttributesOf(op, *definition);
  if (!definition->CanLower(attributes) || definition->lowers_lists()) {
    Unsupported("TensorFlow Lite has no such op");
  }
  for (const auto [use, operand] :
       llvm::zip(definition->InputUses(attributes), op->getOperands())) {
    if (use == ops::InputUse::kShapeLike && !ElementsOf(operand)) {
      Unsupported("it converts only if the inputs that give sizes or axes are constants");
    }
  }
}

// Whether the lowering took anything for granted of an open size, beyond its being another.
bool IsSpecialized(const bridge::Legalized& program,
                   llvm::ArrayRef<bridge::ExampleArgument> examples) {
  for (const auto [example, shape] : llvm::zip(examples, program.argument_shapes)) {
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (example.open[axis] && shape[axis] == Extent(kExampleSize)) return true;
    }
  }
  return !program.guards.empty();
}

// The caller names the node.
std::string WithoutNode(const std::string& message) {
  const llvm::StringRef reason = llvm::StringRef(message).split("): ").second;
  return reason.empty() ? message : reason.str();
}

}  // namespace

Values LegalizeThroughStablehlo(Builder& builder, Operation* op) {
  RequireConstantShapeInputs(op);
  const Isolated isolated(op);
  std::vector<bridge::ExampleArgument> examples;
  for (const Value argument : isolated.arguments) examples.push_back(ExampleOf(argument));
  const bridge::LegalizeResult lowered =
      bridge::Legalize(isolated.function, examples, ops::BuiltinOps());
  if (!lowered.status.ok()) FailWith(lowered.status.code(), WithoutNode(lowered.status.message()));
  if (IsSpecialized(lowered.program, examples)) Unsupported("it converts only with fixed shapes");

  // A lowering sees a quantised tensor as the integers that store it.
  Values arguments = isolated.arguments;
  for (Value& x : arguments) {
    if (IsQuantized(DTypeOf(x))) x = builder.Bitcast(x, ComponentType(DTypeOf(x)));
  }
  const Values used = TranslateStablehlo(builder, lowered.program.main, arguments);
  Values results;
  const Value* next = used.begin();
  for (const Value result : op->getResults()) {
    results.push_back(result.use_empty() ? Value() : builder.Bitcast(*next++, DTypeOf(result)));
  }
  return results;
}

}  // namespace weir::lite
