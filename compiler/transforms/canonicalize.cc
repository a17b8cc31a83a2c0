#include "compiler/transforms/canonicalize.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "llvm/ADT/StringSwitch.h"
#include "mlir/IR/Iterators.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;

// No constant that a rewrite looks into is larger.
constexpr int64_t kMaxInspectedElements = 64;

// The value that an op's only result equals, or null.
using Simplifier = Value (*)(Operation*);

std::optional<Tensor> SmallConstant(Value value) {
  auto constant = value.getDefiningOp<tf::ConstOp>();
  if (!constant || constant.getValue().size() > kMaxInspectedElements) {
    return std::nullopt;
  }
  const Result<Tensor> tensor = tf::ToTensor(constant.getValue());
  return tensor.ok() ? std::optional(*tensor) : std::nullopt;
}

std::optional<std::vector<int64_t>> ConstantIntegers(Value value) {
  const std::optional<Tensor> tensor = SmallConstant(value);
  const bool has_integers =
      tensor && (IsInteger(tensor->dtype()) || tensor->dtype() == DType::kBool);
  return has_integers ? std::optional(tensor->ToIntegers()) : std::nullopt;
}

// Whether `value` is the scalar `number`, and not its negative zero.
bool IsScalar(Value value, double number) {
  const std::optional<Tensor> tensor = SmallConstant(value);
  return tensor && (IsInteger(tensor->dtype()) || IsFloat(tensor->dtype())) &&
         tensor->IdenticalTo(Tensor::FromDoubles(tensor->dtype(), {}, {&number, 1}));
}

mlir::ShapedType TypeOf(Value value) { return llvm::cast<mlir::ShapedType>(value.getType()); }

Value OnlyOperand(Operation* op) { return op->getNumOperands() == 1 ? op->getOperand(0) : nullptr; }

Value CastToOwnType(Operation* op) {
  return TypeOf(op->getOperand(0)).getElementType() == TypeOf(op->getResult(0)).getElementType()
             ? op->getOperand(0)
             : nullptr;
}

Value AppliedTwice(Operation* op) {
  Operation* inner = tf::DefinedBy(op->getOperand(0), tf::OpType(op));
  return inner != nullptr ? inner->getOperand(0) : nullptr;
}

Value Idempotent(Operation* op) { return AppliedTwice(op) ? op->getOperand(0) : nullptr; }

Value ToOwnShape(Operation* op) {
  const mlir::ShapedType type = TypeOf(op->getOperand(0));
  return type.hasStaticShape() && ConstantIntegers(op->getOperand(1)) == type.getShape().vec()
             ? op->getOperand(0)
             : nullptr;
}

// Whether the permutations, the second applied after the first, leave the axes of `x` in place.
bool Cancel(Value x, llvm::ArrayRef<int64_t> first, llvm::ArrayRef<int64_t> second) {
  const int64_t rank = std::ssize(first);
  return TypeOf(x).hasRank() && TypeOf(x).getRank() == rank && second.size() == first.size() &&
         llvm::all_of(llvm::seq(rank), [&](int64_t axis) {
           return second[axis] >= 0 && second[axis] < rank && first[second[axis]] == axis;
         });
}

Value TransposedToItself(Operation* op) {
  const std::optional<std::vector<int64_t>> outer = ConstantIntegers(op->getOperand(1));
  if (!outer) {
    return nullptr;
  }
  if (Cancel(op->getOperand(0), llvm::to_vector_of<int64_t>(llvm::seq(std::ssize(*outer))),
             *outer)) {
    return op->getOperand(0);
  }
  Operation* before = tf::DefinedBy(op->getOperand(0), "Transpose");
  const std::optional<std::vector<int64_t>> inner =
      before != nullptr ? ConstantIntegers(before->getOperand(1)) : std::nullopt;
  return inner && Cancel(before->getOperand(0), *inner, *outer) ? before->getOperand(0) : nullptr;
}

Value RightIdentity(Operation* op, double identity) {
  return IsScalar(op->getOperand(1), identity) ? op->getOperand(0) : nullptr;
}

Value EitherIdentity(Operation* op, double identity) {
  return IsScalar(op->getOperand(0), identity) ? op->getOperand(1) : RightIdentity(op, identity);
}

Simplifier SimplifierOf(llvm::StringRef op_type) {
  return llvm::StringSwitch<Simplifier>(op_type)
      .Case("AddN", OnlyOperand)
      .Case("Cast", CastToOwnType)
      .Cases("Neg", "LogicalNot", "Invert", "Conj", AppliedTwice)
      .Cases("Abs", "Relu", "Relu6", "Floor", "Ceil", Idempotent)
      .Cases("Reshape", "BroadcastTo", ToOwnShape)
      .Case("Transpose", TransposedToItself)
      .Cases("Add", "AddV2", [](Operation* op) { return EitherIdentity(op, -0.0); })
      .Case("Mul", [](Operation* op) { return EitherIdentity(op, 1); })
      .Case("Sub", [](Operation* op) { return RightIdentity(op, 0); })
      .Cases("RealDiv", "Div", [](Operation* op) { return RightIdentity(op, 1); })
      .Default(nullptr);
}

bool IsIdentity(llvm::StringRef op_type) {
  return llvm::is_contained({"Identity", "IdentityN", "StopGradient", "PreventGradient", "Snapshot",
                             "GuaranteeConst", "DeepCopy", "PlaceholderWithDefault"},
                            op_type);
}

// An op that reads a reference fixes the moment of reading, and one that the replicated bridge has
// marked says where a value lives.
bool MustStay(Operation* op) {
  return llvm::any_of(op->getOperandTypes(), tf_type::IsRef) ||
         llvm::any_of(op->getDiscardableAttrs(), [](mlir::NamedAttribute attribute) {
           const llvm::StringRef name = attribute.getName();
           return name.starts_with("_tpu") || name.starts_with("_replication") ||
                  (name.starts_with_insensitive("_xla") &&
                   name != "_xla_propagate_compile_time_consts");
         });
}

void ReplaceWithCall(Operation* op, mlir::Attribute callee, bool is_stateless) {
  mlir::OpBuilder builder(op);
  Operation* call = tf::CreateOp(
      builder, op->getLoc(), is_stateless ? "PartitionedCall" : "StatefulPartitionedCall",
      op->getResultTypes(), op->getOperands().drop_front(), builder.getNamedAttr("f", callee));
  ReplaceOp(op, call->getResults());
}

std::optional<int64_t> ConstantSelector(Operation* op) {
  const std::optional<std::vector<int64_t>> values = ConstantIntegers(op->getOperand(0));
  const mlir::ShapedType type = TypeOf(op->getOperand(0));
  return values && type.hasRank() && type.getRank() == 0 ? std::optional(values->front())
                                                         : std::nullopt;
}

void Simplify(Operation* op) {
  if (tf::DefinitionOf(op) == nullptr || MustStay(op)) {
    return;
  }
  if (auto branch = llvm::dyn_cast<tf::IfOp>(op)) {
    if (const std::optional<int64_t> condition = ConstantSelector(op)) {
      ReplaceWithCall(op, *condition != 0 ? branch.getThenBranchAttr() : branch.getElseBranchAttr(),
                      branch.getIsStateless());
    }
  } else if (auto choice = llvm::dyn_cast<tf::CaseOp>(op)) {
    if (const std::optional<int64_t> index = ConstantSelector(op)) {
      const mlir::ArrayAttr branches = choice.getBranches();
      ReplaceWithCall(op, branches[std::min<uint64_t>(*index, branches.size() - 1)],
                      choice.getIsStateless());
    }
  } else if (IsIdentity(tf::OpType(op))) {
    ReplaceOp(op, llvm::to_vector(op->getOperands()));
  } else if (const Value same = EqualValue(op)) {
    ReplaceOp(op, same);
  }
}

mlir::LogicalResult Run(mlir::func::FuncOp function) {
  function.walk(Simplify);
  function.walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>([](Operation* op) {
    if (!tf::OpType(op).empty() && mlir::isOpTriviallyDead(op) && !MustStay(op)) {
      op->erase();
    }
  });
  return mlir::success();
}

}  // namespace

Value EqualValue(Operation* op) {
  const Simplifier simplifier = SimplifierOf(tf::OpType(op));
  return simplifier != nullptr && tf::DefinitionOf(op) != nullptr && !MustStay(op) ? simplifier(op)
                                                                                   : nullptr;
}

std::unique_ptr<mlir::Pass> CreateCanonicalizePass() {
  return MakeFunctionPass({"tf-canonicalize", "Remove the ops that change nothing or are not used"},
                          Run);
}

}  // namespace weir
