#include "compiler/expand/rewriter.h"

#include <optional>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/site.h"
#include "compiler/support/symbolic_type.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/IRMapping.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using stablehlo::OpKind;

constexpr char kHintsAttribute[] = "weir.hints";
// Stands in for a missing hint. Unlike 1 it invites no broadcast.
constexpr int64_t kDefaultHint = 2;

DType DTypeOf(mlir::Value value) {
  const std::optional<DType> dtype = BuiltinDType(value.getType());
  if (!dtype) {
    Unsupported("its element type is not supported");
  }
  return *dtype;
}

void CheckAtRunTime(hlo::Emitter& emitter, const hlo::Guard& guard) {
  using Relation = hlo::Guard::Relation;
  const Array value = emitter.DimsCall({hlo::Dim(guard.extent, &emitter.symbols())});
  const Array holds = guard.relation == Relation::kZero      ? value == 0
                      : guard.relation == Relation::kNonZero ? value != 0
                                                             : value >= 0;
  hlo::Check(holds, StrCat("it was compiled for sizes with ", guard.ToString()));
}

}  // namespace

void AtSiteOf(mlir::Operation* op, llvm::function_ref<void()> body) {
  try {
    body();
  } catch (const Failure& failure) {
    Throw(failure.status().WithContext(stablehlo::SiteOf(op)));
  }
}

void UpdateSignature(mlir::func::FuncOp function) {
  mlir::Block& block = function.front();
  function.setFunctionType(mlir::FunctionType::get(function.getContext(), block.getArgumentTypes(),
                                                   block.back().getOperandTypes()));
}

mlir::func::FuncOp CalledComputation(mlir::Operation* call) {
  const auto names = call->getAttrOfType<mlir::ArrayAttr>("called_computations");
  Require(names && names.size() == 1 && llvm::isa<mlir::SymbolRefAttr>(names[0]),
          "expected one called computation");
  auto function = mlir::SymbolTable::lookupNearestSymbolFrom<mlir::func::FuncOp>(
      call, llvm::cast<mlir::SymbolRefAttr>(names[0]));
  Require(function && function.getBody().hasOneBlock(), "the called computation is no function");
  return function;
}

Rewriter::Rewriter(mlir::func::FuncOp function) {
  if (auto hints = function->getAttrOfType<mlir::DenseI64ArrayAttr>(kHintsAttribute)) {
    for (const int64_t hint : hints.asArrayRef()) {
      symbols_.Add(hint);
    }
  }
  for (const mlir::Type type : function.getArgumentTypes()) {
    for (const Extent& extent : SymbolicShape(type).value_or(Extents())) {
      while (std::ssize(symbols_.hints()) <= extent.AsSymbol().value_or(-1)) {
        symbols_.Add(kDefaultHint);
      }
    }
  }
}

hlo::ArrayType Rewriter::TypeOf(mlir::Value value) {
  const std::optional<Extents> extents = SymbolicShape(value.getType());
  if (!extents) {
    Unsupported("a shape is not known before the run");
  }
  hlo::ArrayType type = {DTypeOf(value), {}};
  for (const Extent& extent : *extents) {
    type.shape.push_back(hlo::Dim(extent, &symbols_));
  }
  return type;
}

Values Rewriter::Build(mlir::Operation* place, mlir::ValueRange inputs, Recipe recipe) {
  hlo::Emitter emitter(place->getContext(), symbols_);
  emitter.set_node({place->getLoc(), [place] { return stablehlo::SiteOf(place) + ": "; }});
  const size_t earlier_guards = symbols_.guards().size();
  Arrays results;
  AtSiteOf(place, [&] {
    Arrays arguments;
    for (const mlir::Value input : inputs) {
      arguments.push_back(emitter.AddArgument(TypeOf(input)));
    }
    results = recipe(emitter, arguments);
  });
  for (size_t i = earlier_guards; i < symbols_.guards().size(); ++i) {
    CheckAtRunTime(emitter, hlo::Guard(symbols_.guards()[i]));
  }

  mlir::Block& built = emitter.main().front();
  const mlir::OwningOpRef<mlir::ModuleOp> module = emitter.Finish(results);
  for (auto [argument, input] : llvm::zip_equal(built.getArguments(), inputs)) {
    argument.replaceAllUsesWith(input);
  }
  place->getBlock()->getOperations().splice(place->getIterator(), built.getOperations(),
                                            built.begin(), built.back().getIterator());
  return Values(built.back().getOperands());
}

void Rewriter::Replace(mlir::Operation* op, llvm::function_ref<Arrays(Original&)> recipe) {
  const auto build = [&](hlo::Emitter& emitter, const Arrays& operands) {
    Original original(op, emitter, operands, {});
    for (const mlir::Value result : op->getResults()) {
      original.results.push_back(TypeOf(result));
    }
    Arrays results = recipe(original);
    for (auto [array, type] : llvm::zip_equal(results, original.results)) {
      Require(array.dtype() == type.dtype && array.shape() == type.shape, "expected a result of ",
              array.ToString());
      array = hlo::Conform(array, type.shape);
    }
    return results;
  };
  op->replaceAllUsesWith(Build(op, op->getOperands(), build));
  op->erase();
}

Arrays ApplyElementwise(mlir::Region& region, const Arrays& arguments) {
  hlo::Emitter& emitter = hlo::Emitter::Of(arguments.front());
  const hlo::Shape shape = arguments.front().shape();
  llvm::DenseMap<mlir::Value, Array> arrays;
  for (const mlir::BlockArgument argument : region.getArguments()) {
    arrays[argument] = hlo::Conform(arguments[argument.getArgNumber()], shape);
  }
  const auto operands_of = [&](mlir::Operation& op) {
    Arrays operands;
    for (const mlir::Value value : op.getOperands()) {
      if (auto constant = value.getDefiningOp<stablehlo::ConstantOp>()) {
        const Tensor scalar = FromElementsAttr(constant.value()).value().Reshaped({});
        arrays[value] = hlo::BroadcastTo(emitter.Constant(scalar), shape);
      }
      if (!arrays.contains(value)) {
        Unsupported("its body uses an outer value that is not a constant");
      }
      operands.push_back(arrays[value]);
    }
    return operands;
  };

  for (mlir::Operation& op : region.front().without_terminator()) {
    const OpKind kind = stablehlo::KindOf(&op);
    const bool of_scalar =
        op.getNumResults() == 1 && SymbolicShape(op.getResult(0).getType()) == Extents();
    if (of_scalar && (stablehlo::IsElementwise(kind) || kind == OpKind::kBitcastConvert)) {
      const mlir::Value result = op.getResult(0);
      arrays[result] = EmitLike(emitter, &op, operands_of(op), {{DTypeOf(result), shape}}).front();
    } else if (of_scalar && (kind == OpKind::kReshape || kind == OpKind::kBroadcastInDim)) {
      arrays[op.getResult(0)] = operands_of(op).front();
    } else if (kind != OpKind::kConstant) {
      Unsupported("its body holds ", op.getName().getStringRef().str(),
                  ", which is not elementwise");
    }
  }
  return operands_of(region.front().back());
}

Arrays EmitLike(hlo::Emitter& emitter, mlir::Operation* op, const Arrays& operands,
                const std::vector<hlo::ArrayType>& results) {
  std::vector<hlo::Body> bodies(op->getNumRegions());
  mlir::IRMapping mapping;
  for (auto [region, body] : llvm::zip_equal(op->getRegions(), bodies)) {
    body.region = std::make_unique<mlir::Region>();
    region.cloneInto(body.region.get(), mapping);
  }
  return emitter.EmitMany(stablehlo::KindOf(op), operands, results,
                          op->getAttrDictionary().getValue(), bodies);
}

}  // namespace weir::expand
