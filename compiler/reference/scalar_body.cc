#include "compiler/reference/scalar_body.h"

#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"

namespace weir::reference {
namespace {

bool IsScalar(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.getRank() == 0;
}

bool IsScalarStep(mlir::Operation& op) {
  return llvm::all_of(op.getResultTypes(), IsScalar) &&
         (llvm::isa<stablehlo::ConstantOp>(op) || ElementFunction::Covers(&op));
}

}  // namespace

ScalarBody::ScalarBody(mlir::Region& region, Scope& scope)
    : region_(region),
      scope_(scope),
      registers_(region.getNumArguments()),
      results_(region.front().back().getNumOperands()) {
  translated_ = Translate();
}

bool ScalarBody::Translate() {
  mlir::Block& block = region_.front();
  if (!llvm::all_of(block.without_terminator(), IsScalarStep)) {
    return false;
  }
  llvm::DenseMap<mlir::Value, size_t> places;
  auto define = [&](mlir::Value value, Number number) {
    registers_.push_back(number);
    return places[value] = registers_.size() - 1;
  };
  auto place_of = [&](mlir::Value value) {
    return places.contains(value) ? places[value] : define(value, Load(scope_.Lookup(value), 0));
  };

  for (const mlir::BlockArgument value : block.getArguments()) {
    places[value] = value.getArgNumber();
  }
  for (mlir::Operation& op : block.without_terminator()) {
    if (auto constant = llvm::dyn_cast<stablehlo::ConstantOp>(op)) {
      define(op.getResult(0), Load(FromElementsAttr(constant.value()).value(), 0));
      continue;
    }
    Step step = {ElementFunction(&op), {}, define(op.getResult(0), {})};
    llvm::transform(op.getOperands(), step.operands.begin(), place_of);
    steps_.push_back(step);
  }
  llvm::transform(block.back().getOperands(), std::back_inserter(returned_), place_of);
  return true;
}

void ScalarBody::Run() {
  if (!translated_) {
    Interpret();
    return;
  }
  for (const auto& [function, operands, result] : steps_) {
    const Number exact =
        function(registers_[operands[0]], registers_[operands[1]], registers_[operands[2]]);
    registers_[result] = Round(exact, function.result_dtype());
  }
  for (size_t i = 0; i < results_.size(); ++i) {
    results_[i] = registers_[returned_[i]];
  }
}

void ScalarBody::Interpret() {
  Tensors arguments;
  for (const mlir::BlockArgument value : region_.getArguments()) {
    arguments.emplace_back(DTypeOf(value.getType()), Dims());
    Store(registers_[value.getArgNumber()], arguments.back(), 0);
  }
  const Tensors results = scope_.RunRegion(region_, std::move(arguments));
  for (size_t i = 0; i < results.size(); ++i) {
    results_[i] = Load(results[i], 0);
  }
}

}  // namespace weir::reference
