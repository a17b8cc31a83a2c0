// Replaces tuples and futures by their elements, and drops tokens: ops keep their order anyway.
//
//   %t = stablehlo.tuple %a, %b
//   %1 = stablehlo.get_tuple_element %t[1]    =>    %b

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/steps.h"
#include "compiler/expand/value_splitter.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace weir::expand {
namespace {

using stablehlo::OpKind;

class TupleFlattener final : public ValueSplitter {
 public:
  void Flatten(mlir::func::FuncOp function) {
    const auto is_tensor = llvm::IsaPred<mlir::RankedTensorType>;
    if (!llvm::all_of(function.getArgumentTypes(), is_tensor) ||
        !llvm::all_of(function.getResultTypes(), is_tensor)) {
      Unsupported("the function's arguments and results must be tensors of known rank");
    }
    Run(function.front());
  }

 private:
  Types Leaves(mlir::TypeRange types) {
    Types leaves;
    for (const mlir::Type type : types) {
      leaves.append(PartsOf(type).value_or(Types{type}));
    }
    return leaves;
  }

  std::optional<Types> PartsOf(mlir::Type type) override {
    if (auto tuple = llvm::dyn_cast<mlir::TupleType>(type)) {
      return Leaves(tuple.getTypes());
    }
    if (auto future = llvm::dyn_cast<stablehlo::FutureType>(type)) {
      return Leaves(future.getTypes());
    }
    return llvm::isa<stablehlo::TokenType>(type) ? std::optional(Types()) : std::nullopt;
  }

  Values Element(mlir::Operation* op) {
    const llvm::ArrayRef<mlir::Type> types =
        llvm::cast<mlir::TupleType>(op->getOperand(0).getType()).getTypes();
    const int64_t index = stablehlo::OpView(op).Integer("index");
    return Values(llvm::ArrayRef(Parts(op->getOperands()))
                      .slice(Leaves(types.take_front(index)).size(), Leaves(types[index]).size()));
  }

  // The one op of an async_start, run on the spot.
  static Values Synchronous(mlir::Operation* start) {
    mlir::Block& body = start->getRegion(0).front();
    mlir::IRMapping mapping;
    mapping.map(body.getArguments(), start->getOperands());
    mlir::OpBuilder(start).clone(body.front(), mapping);
    return llvm::map_to_vector(body.back().getOperands(),
                               [&](mlir::Value value) { return mapping.lookupOrDefault(value); });
  }

  Values Split(mlir::Operation* op) override {
    switch (stablehlo::KindOf(op)) {
      case OpKind::kTuple:
      case OpKind::kAsyncDone:
      case OpKind::kAfterAll:
      case OpKind::kCreateToken:
        return Parts(op->getOperands());
      case OpKind::kGetTupleElement:
        return Element(op);
      case OpKind::kAsyncStart:
        return Synchronous(op);
      case OpKind::kWhile:
      case OpKind::kIf:
      case OpKind::kCase:
      case OpKind::kReturn:
      case OpKind::kCustomCall:
        return Rebuild(op);
      default:
        AtSiteOf(op, [] { Unsupported("a compiled program has no channels or feeds"); });
        return {};
    }
  }
};

}  // namespace

void FlattenTuples(mlir::func::FuncOp function) { TupleFlattener().Flatten(function); }

}  // namespace weir::expand
