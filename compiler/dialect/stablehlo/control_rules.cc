// Typing rules of control flow, tuples, calls and checks.

#include <cstdint>

#include "compiler/dialect/stablehlo/expectation.h"
#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {

void Branch(Typing& op) {
  const bool is_if = KindOf(op) == OpKind::kIf;
  op.RequireScalar(0, is_if ? "the predicate" : "the index");
  Require(is_if || op.element().isInteger(32), "the index must be an i32");
  Require(op->getNumRegions() > 0, "needs a branch");
  for (int branch = 0; branch < static_cast<int>(op->getNumRegions()); ++branch) {
    const mlir::TypeRange types = op.RequireRegion(branch, {});
    if (!AreCompatible(types, op->getResultTypes())) {
      Fail("branch ", branch, " must return ", Describe(op->getResultTypes()), ", not ",
           Describe(types));
    }
  }
  Opaque(op);
}

void While(Typing& op) {
  const mlir::TypeRange types = op->getOperandTypes();
  const mlir::Type boolean =
      mlir::RankedTensorType::get({}, mlir::IntegerType::get(op.getContext(), 1));
  Require(AreCompatible(op.RequireRegion(0, types), boolean),
          "the condition must return tensor<i1>");
  const mlir::TypeRange next = op.RequireRegion(1, types);
  if (!AreCompatible(next, types)) {
    Fail("the body must return ", Describe(types), ", not ", Describe(next));
  }
  op.Yield(types);
}

void Return(Typing& op) {
  Require(op->getBlock() != nullptr && &op->getBlock()->back() == op.getOperation(),
          "must end its block");
}

void Tuple(Typing& op) {
  op.Yield(mlir::Type(mlir::TupleType::get(op.getContext(), op->getOperandTypes())));
}

void GetTupleElement(Typing& op) {
  auto tuple = llvm::dyn_cast<mlir::TupleType>(op.operand().getType());
  Require(tuple != nullptr, "the operand must be a tuple");
  const int64_t index = op.Integer("index");
  Require(index >= 0 && index < static_cast<int64_t>(tuple.size()), "index ", index,
          " is outside a tuple of ", tuple.size());
  op.Yield(tuple.getType(index));
}

void Identity(Typing& op) { op.Yield(op->getOperandTypes()); }

void Opaque(Typing& op) { op.Yield(op->getResultTypes()); }

void Composite(Typing& op) {
  Require(op.Get<mlir::StringAttr>("name").getValue().contains('.'),
          "the name must have a namespace, as in 'my.op'");
  Opaque(op);
}

void CustomCall(Typing& op) {
  const llvm::StringRef target = CustomCallOp(op).call_target_name();
  if (target == kCheckTarget) {
    Require(op.operand_count() == 1 && ClassOf(op.element()) == kBool,
            "must test one tensor of i1");
    Require(op.Get<mlir::StringAttr>(kCheckMessage) != nullptr, "needs a message");
  } else if (target == kDimsTarget) {
    auto values = op.Get<mlir::AffineMapAttr>(kDimsValues);
    Require(values != nullptr, "needs an affine map of values");
    op.Yield({values.getValue().getNumResults()}, mlir::IntegerType::get(op.getContext(), 64));
  } else if (ExpectationOf(op)) {
    Require(op.operand_count() == 2, "must compare two values");
    Expect(op);
    // check.eq may have a result, which is true.
    if (op->getNumResults() > 0) {
      op.Yield({}, mlir::IntegerType::get(op.getContext(), 1));
    }
  } else {
    Opaque(op);
  }
}

void Expect(Typing& op) {
  const mlir::Type expected = op.operand_count() == 2
                                  ? op.operand(1).getType()
                                  : op.Get<mlir::ElementsAttr>("value").getType();
  Require(ClassOf(op.element()) != 0 && AreCompatible(op.operand().getType(), expected),
          "must compare two tensors of one type");
}

}  // namespace weir::stablehlo::rules
