#include "compiler/lite/legalize_control_flow.h"

#include "compiler/dialect/tf/ops.h"
#include "compiler/lite/builder/builder.h"
#include "compiler/lite/rewriting.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "compiler/transforms/rewriting/function_factory.h"

namespace weir::lite {
namespace {

using mlir::func::FuncOp;

// A scalar is true unless it is zero or an empty string, and any other tensor unless it is empty.
Value AsFlag(Builder& builder, Value x) {
  const bool is_scalar = !HasRank(x) || RankOf(x) == 0;
  if (!is_scalar)
    return builder.Binary(Kind::kGreater, builder.Int(builder.Product(builder.SizesOf(x))), 0);
  if (DTypeOf(x) == DType::kBool) return x;
  return builder.Binary(Kind::kNotEqual, x, builder.Constant(Tensor(DTypeOf(x), {})));
}

// Runs branch number `index`, or the last one if there is no such branch.
Values Choose(Builder& builder, FunctionFactory& functions, mlir::TypeRange results, Value index,
              mlir::ValueRange inputs, llvm::ArrayRef<FuncOp> branches) {
  // Each branch that is not taken passes the index on, so all get it as their last argument.
  for (FuncOp branch : branches) {
    Require(!branch.isExternal() &&
                mlir::succeeded(branch.insertArgument(branch.getNumArguments(), index.getType(), {},
                                                      branch.getLoc())),
            "a branch has no body");
  }
  const auto choose = [&](Builder& at, mlir::ValueRange arguments, int64_t number,
                          FuncOp otherwise) {
    Values operands = {at.Binary(Kind::kEqual, arguments.back(), at.Int(number))};
    llvm::append_range(operands, arguments);
    return tfl::CreateControlFlow(at.ops(), at.location(), Kind::kIf, results, operands,
                                  {branches[number], otherwise})
        ->getResults();
  };

  FuncOp otherwise = branches.back();
  Values arguments(inputs);
  arguments.push_back(index);
  for (int64_t number = std::ssize(branches) - 2; number > 0; --number) {
    auto rest = FuncOp::create(
        builder.location(), "cases",
        builder.ops().getFunctionType(mlir::ValueRange(arguments).getTypes(), results));
    rest.setPrivate();
    functions.Add(rest, "cases");
    auto end = mlir::OpBuilder::atBlockBegin(rest.addEntryBlock())
                   .create<mlir::func::ReturnOp>(builder.location());
    Builder inside(end);
    end->setOperands(choose(inside, rest.getArguments(), number, otherwise));
    otherwise = rest;
  }
  return choose(builder, arguments, 0, otherwise);
}

Values Legalize(Operation* op, FunctionFactory& functions) {
  Builder builder(op);
  const auto find = [&](llvm::StringRef name) { return functions.symbols().lookup<FuncOp>(name); };
  if (auto loop = llvm::dyn_cast<tf::WhileOp>(op)) {
    FuncOp cond = find(loop.getCond());
    Require(cond.getBody().hasOneBlock(), "its condition has no body");
    Operation* verdict = cond.front().getTerminator();
    Builder inside(verdict);
    verdict->setOperand(0, AsFlag(inside, verdict->getOperand(0)));
    cond.setType(
        builder.ops().getFunctionType(cond.getArgumentTypes(), verdict->getOperandTypes()));
    return tfl::CreateControlFlow(builder.ops(), op->getLoc(), Kind::kWhile, op->getResultTypes(),
                                  op->getOperands(), {cond, find(loop.getBody())})
        ->getResults();
  }
  if (auto choice = llvm::dyn_cast<tf::IfOp>(op)) {
    Values operands(op->getOperands());
    operands[0] = AsFlag(builder, operands[0]);
    return tfl::CreateControlFlow(builder.ops(), op->getLoc(), Kind::kIf, op->getResultTypes(),
                                  operands,
                                  {find(choice.getThenBranch()), find(choice.getElseBranch())})
        ->getResults();
  }

  // The branches gain an argument, so they must be this op's own.
  llvm::SmallVector<FuncOp> branches;
  for (auto name : llvm::cast<tf::CaseOp>(op).getBranches().getAsRange<mlir::FlatSymbolRefAttr>()) {
    FuncOp shared = find(name.getValue());
    branches.push_back(shared.clone());
    branches.back().setPrivate();
    functions.Add(branches.back(), shared.getName());
  }
  return Choose(builder, functions, op->getResultTypes(), op->getOperand(0),
                op->getOperands().drop_front(), branches);
}

void LegalizeModule(mlir::ModuleOp module) {
  FunctionFactory functions(module);
  const auto visit = [&](FuncOp function) {
    std::vector<Operation*> ops;
    function.walk([&](Operation* op) {
      if (llvm::isa<tf::WhileOp, tf::IfOp, tf::CaseOp>(op)) ops.push_back(op);
    });
    for (Operation* op : ops) {
      const Result<Values> results = Capture([&] { return Legalize(op, functions); });
      if (!results.ok()) {
        MarkObstacle(op, results.status());
        continue;
      }
      op->replaceAllUsesWith(*results);
      op->erase();
    }
    return mlir::success();
  };
  Require(mlir::succeeded(VisitLiveFunctions(module, functions.symbols(), visit)),
          "its functions cannot be followed");
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLegalizeControlFlowPass() {
  return MakeLitePass(
      {"tfl-legalize-tf-while", "Replace While, If and Case with TensorFlow Lite's control flow"},
      LegalizeModule);
}

}  // namespace weir::lite
