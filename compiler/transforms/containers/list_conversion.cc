// A container's handle is first made a variable that holds a list: each use reads the list, and
// assigns it again if it changes it. Lifting the variable then leaves only values.

#include "compiler/transforms/containers/list_conversion.h"

#include <cstdint>
#include <iterator>
#include <optional>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/variable_lifting.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

using llvm::cast;
using llvm::SmallVector;
using llvm::StringRef;
using mlir::Operation;
using mlir::TensorType;
using mlir::Type;
using mlir::Value;

// The `element_shape` operand of a list op, which is -1 for an unknown rank.
Value ShapeOperand(TfBuilder& builder, TensorType item) {
  return item.hasRank() ? builder.Ints(item.getShape()) : builder.Int(-1);
}

// The shape that an op's attribute gives to items, or else `otherwise`.
TensorType WithShapeAttribute(Operation* op, TensorType otherwise) {
  auto shape = op->getAttrOfType<tf_type::ShapeAttr>("element_shape");
  return shape && shape.hasRank() ? shape.withElementType(otherwise.getElementType()) : otherwise;
}

// One use of a container, as it is rewritten.
struct Use {
  Value Operand(unsigned index) const { return op->getOperand(index); }
  Type ResultType() const { return op->getResult(0).getType(); }
  Value Shape() { return ShapeOperand(builder, WithShapeAttribute(op, item)); }

  // Makes the list anew. The flow that the op returns is now only a number.
  SmallVector<Value> Update(StringRef op_type, mlir::ValueRange operands) {
    list = builder.Op(op_type, list.getType(), operands);
    return {op->getOperands().back()};
  }

  Operation* op;
  TfBuilder builder;
  TensorType item;
  Value list;
};

SmallVector<Value> Concat(Use& use) {
  const Value any_shape = use.builder.Int(-1);
  const Value no_lengths = use.builder.Constant(Tensor(DType::kInt64, {0}));
  return use.builder
      .Node("TensorListConcatV2", use.op->getResultTypes(), {use.list, any_shape, no_lengths})
      ->getResults();
}

SmallVector<Value> Pop(Use& use) {
  Operation* pop = use.builder.Node("TensorListPopBack", {use.list.getType(), use.ResultType()},
                                    {use.list, use.Shape()});
  use.list = pop->getResult(0);
  return {pop->getResult(1)};
}

struct Rule {
  StringRef op_type;
  unsigned operands;
  unsigned results;
  bool changes_list;

  // Returns the op's results.
  SmallVector<Value> (*rewrite)(Use&);
};

using Values = SmallVector<Value>;

constexpr Rule kRules[] = {
    {"StackCloseV2", 1, 0, false, [](Use&) { return Values(); }},
    {"StackPopV2", 1, 1, true, Pop},
    {"StackPushV2", 2, 1, true,
     [](Use& use) { return use.Update("TensorListPushBack", {use.list, use.Operand(1)}); }},
    {"TensorArrayCloseV3", 1, 0, false, [](Use&) { return Values(); }},
    {"TensorArrayConcatV3", 2, 2, false, Concat},
    {"TensorArrayGatherV3", 3, 1, false,
     [](Use& use) {
       return Values{use.builder.Op("TensorListGather", use.ResultType(),
                                    {use.list, use.Operand(1), use.Shape()})};
     }},
    {"TensorArrayReadV3", 3, 1, false,
     [](Use& use) {
       return Values{use.builder.Op("TensorListGetItem", use.ResultType(),
                                    {use.list, use.Operand(1), use.Shape()})};
     }},
    {"TensorArrayScatterV3", 4, 1, true,
     [](Use& use) {
       return use.Update("TensorListScatterIntoExistingList",
                         {use.list, use.Operand(2), use.Operand(1)});
     }},
    {"TensorArraySizeV3", 2, 1, false,
     [](Use& use) {
       return Values{use.builder.Op("TensorListLength", use.ResultType(), use.list)};
     }},
    {"TensorArraySplitV3", 4, 1, true,
     [](Use& use) {
       return use.Update("TensorListSplit", {use.Operand(1), use.Shape(), use.Operand(2)});
     }},
    {"TensorArrayWriteV3", 4, 1, true,
     [](Use& use) {
       return use.Update("TensorListSetItem", {use.list, use.Operand(1), use.Operand(2)});
     }},
};

const Rule* RuleFor(Operation* op) {
  const Rule* rule = llvm::find_if(kRules, [&](const Rule& candidate) {
    return candidate.op_type == tf::OpType(op) && candidate.operands == op->getNumOperands() &&
           candidate.results == op->getNumResults();
  });
  return rule == std::end(kRules) ? nullptr : rule;
}

bool IsStack(Operation* op) { return tf::OpType(op).starts_with("Stack"); }

// The type of the items that `user` puts into its container, or null.
TensorType GivenItemType(Operation* user) {
  const StringRef op_type = tf::OpType(user);
  if (op_type == "StackPushV2") return cast<TensorType>(user->getOperand(1).getType());
  if (op_type == "TensorArrayWriteV3") return cast<TensorType>(user->getOperand(2).getType());

  const bool splits = op_type == "TensorArraySplitV3";
  if (!splits && op_type != "TensorArrayScatterV3") return {};
  auto whole = cast<TensorType>(user->getOperand(splits ? 1 : 2).getType());
  if (!whole.hasRank() || whole.getRank() == 0) return {};
  SmallVector<int64_t> shape(whole.getShape().drop_front());
  if (splits) {
    const std::optional<std::vector<int64_t>> lengths = ConstantInts(user->getOperand(2));
    if (!lengths || lengths->empty() || lengths->front() < 0) return {};
    shape.insert(shape.begin(), lengths->front());
  }
  return whole.clone(shape);
}

// Adds to `makers` the ops that make the list from no other.
void MakeVariable(const Container& container, llvm::DenseSet<Operation*>& makers) {
  Operation* creator = container.creator;
  const Value handle = creator->getResult(0);
  const Type list_type = mlir::RankedTensorType::get(
      {}, tf_type::VariantType::get(creator->getContext(), container.item_type));

  for (Operation* user : llvm::to_vector(handle.getUsers())) {
    Use use = {user, TfBuilder(user), container.item_type, nullptr};
    use.list = use.builder.Op("ReadVariableOp", list_type, handle);
    const Rule& rule = *RuleFor(user);
    const SmallVector<Value> results = rule.rewrite(use);
    if (rule.changes_list) use.builder.Node("AssignVariableOp", {}, {handle, use.list});
    if (Operation* split = tf::DefinedBy(use.list, "TensorListSplit")) makers.insert(split);
    ReplaceOp(user, results);
  }

  TfBuilder builder(creator);
  builder.setInsertionPointAfter(creator);
  const Value list =
      builder.Op(IsStack(creator) ? "EmptyTensorList" : "TensorListReserve", list_type,
                 {ShapeOperand(builder, container.item_type), creator->getOperand(0)},
                 {{"element_dtype", mlir::TypeAttr::get(container.item_type.getElementType())}});
  builder.Node("AssignVariableOp", {}, {handle, list});
  if (!IsStack(creator)) {
    ReplaceValue(builder, creator->getResult(1), builder.Constant(Tensor::Scalar(0.0F)));
  }
  makers.insert(list.getDefiningOp());
}

}  // namespace

Operation* FindUnconvertibleUse(Operation* creator) {
  auto grows = creator->getAttrOfType<mlir::BoolAttr>("dynamic_size");
  if ((grows && grows.getValue()) || !DeclaredItemType(creator) || creator->getNumOperands() != 1 ||
      creator->getNumResults() != (IsStack(creator) ? 1 : 2)) {
    return creator;
  }
  for (mlir::OpOperand& use : creator->getResult(0).getUses()) {
    Operation* user = use.getOwner();
    const Rule* rule = RuleFor(user);
    if (rule == nullptr || use.getOperandNumber() != 0 || IsStack(user) != IsStack(creator) ||
        !CanLift(user, rule->changes_list, creator->getBlock())) {
      return user;
    }
  }
  return nullptr;
}

TensorType DeclaredItemType(Operation* creator) {
  auto dtype = creator->getAttrOfType<mlir::TypeAttr>(IsStack(creator) ? "elem_type" : "dtype");
  if (!dtype || !TensorType::isValidElementType(dtype.getValue())) return {};
  return WithShapeAttribute(creator, mlir::UnrankedTensorType::get(dtype.getValue()));
}

TensorType FindStaticItemType(Operation* creator) {
  if (const TensorType declared = DeclaredItemType(creator); declared.hasStaticShape()) {
    return declared;
  }
  for (Operation* user : creator->getResult(0).getUsers()) {
    const TensorType given = GivenItemType(user);
    if (given && given.hasStaticShape()) return given;
  }
  return {};
}

llvm::DenseSet<Operation*> ConvertToLists(Operation* function,
                                          llvm::ArrayRef<Container> containers) {
  llvm::DenseSet<Operation*> makers;
  llvm::DenseSet<Value> handles;
  for (const Container& container : containers) {
    MakeVariable(container, makers);
    handles.insert(container.creator->getResult(0));
  }

  const auto is_converted = [&](Value handle) { return handles.contains(handle); };
  LiftVariables(function, is_converted);
  function->walk([&](mlir::Block* block) {
    for (const auto& [handle, accesses] : ForwardAssignments(*block, is_converted)) {
      accesses.last_assignment->erase();
    }
  });
  for (const Container& container : containers) container.creator->erase();
  return makers;
}

}  // namespace weir
