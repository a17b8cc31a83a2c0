#include "compiler/transforms/containers/list_ops.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

using llvm::cast;
using llvm::SmallVector;
using llvm::StringRef;
using mlir::RankedTensorType;
using mlir::ShapedType;
using mlir::TensorType;
using mlir::Value;

constexpr StringRef kMakers[] = {"EmptyTensorList",   "TensorListFromTensor", "TensorListReserve",
                                 "TensorListScatter", "TensorListScatterV2",  "TensorListSplit"};

SmallVector<int64_t> Prepend(int64_t first, llvm::ArrayRef<int64_t> rest) {
  SmallVector<int64_t> shape = {first};
  llvm::append_range(shape, rest);
  return shape;
}

// One list op as it is rewritten. These throw Failure, through no frames but this file's.
class ListOp {
 public:
  ListOp(mlir::Operation* op, llvm::ArrayRef<DecomposedList> lists)
      : op_(op), lists_(lists), builder_(op) {}

  ListOpResults Empty() { return Giving(Zeros(Count(1)), builder_.Int(0)); }
  ListOpResults Reserve() { return Full(Zeros(Count(1))); }
  ListOpResults FromTensor() { return Full(StaticRows(0)); }

  ListOpResults Split() {
    const Value whole = StaticRows(0);
    const auto lengths = ConstantInts(Operand(2)).value_or(std::vector<int64_t>());
    const auto shape = TypeOf(whole).getShape();
    Require(!lengths.empty() && llvm::all_equal(lengths) && shape[0] % std::ssize(lengths) == 0 &&
                shape[0] / std::ssize(lengths) == lengths[0],
            "the lengths must be equal constants that add up to the tensor's");
    return Full(builder_.Reshape(
        whole, Prepend(std::ssize(lengths), Prepend(lengths[0], shape.drop_front()))));
  }

  ListOpResults Scatter() {
    const Value rows = StaticRows(0);
    const auto shape = TypeOf(rows).getShape();
    const bool has_count =
        op_->getNumOperands() > 3 && ConstantInts(Operand(3)) != std::vector<int64_t>{-1};
    const int64_t count = has_count ? Count(3) : CountOfIndices(1);
    const Value zeros = Zeros(TypeOf(rows).clone(Prepend(count, shape.drop_front())));
    return Full(ScatterRows(zeros, Operand(1), rows));
  }

  ListOpResults ScatterInto() {
    return Giving(ScatterRows(list().items, Operand(2), Operand(1)), list().size);
  }

  ListOpResults SetItem() {
    auto resizes = op_->getAttrOfType<mlir::BoolAttr>("resize_if_index_out_of_bounds");
    Require(!resizes || !resizes.getValue(), "the list may grow without bound");
    return Giving(SetRow(Operand(1), Operand(2)), list().size);
  }

  ListOpResults PushBack() {
    const Value items = SetRow(list().size, Operand(1));
    return Giving(items, Add(list().size, 1));
  }

  ListOpResults PopBack() {
    const Value last = Add(list().size, -1);
    return {{list().items, last}, {Take(last, 1)}};
  }

  ListOpResults Gather() { return {{}, {Take(Operand(1), 0)}}; }
  ListOpResults Length() { return {{}, {list().size}}; }

  ListOpResults ElementShape() {
    const std::vector<int64_t> shape = item_shape();
    const DType dtype = tf::DTypeOf(op_->getResult(0).getType()).value_or(DType::kInt32);
    return {{}, {builder_.Constant(Tensor::FromIntegers(dtype, {std::ssize(shape)}, shape))}};
  }

  ListOpResults Stack() {
    if (IsFull()) return {{}, {list().items}};
    const Value zero = builder_.Int(0);
    const auto type = RankedTensorType::get({ShapedType::kDynamic}, builder_.getI32Type());
    return {{}, {Take(builder_.Op("Range", type, {zero, list().size, builder_.Int(1)}), 0)}};
  }

  ListOpResults Concat() {
    const auto shape = TypeOf(list().items).getShape();
    Require(IsFull() && shape.size() > 1, "the list must be full, of items that are not scalars");
    const Value joined =
        builder_.Reshape(list().items, Prepend(shape[0] * shape[1], shape.drop_front(2)));
    const Value length = builder_.Constant(Tensor::Scalar(shape[1]));
    return {{}, {joined, Broadcast(length, shape.take_front())}};
  }

  ListOpResults AddN() {
    SmallVector<Value> terms;
    for (const DecomposedList& term : lists_) terms.push_back(term.items);
    Require(terms.size() == op_->getNumOperands() &&
                llvm::all_equal(mlir::ValueRange(terms).getTypes()),
            "the lists must have items of one shape, and room for as many");
    return Giving(builder_.Op("AddN", terms[0].getType(), terms), list().size);
  }

  ListOpResults ZerosLike() { return Giving(Zeros(TypeOf(list().items)), list().size); }

 private:
  static RankedTensorType TypeOf(Value value) { return cast<RankedTensorType>(value.getType()); }
  static ListOpResults Giving(Value items, Value size) { return {{items, size}, {}}; }

  ListOpResults Full(Value items) {
    return Giving(items, builder_.Int(TypeOf(items).getDimSize(0)));
  }

  const DecomposedList& list() const {
    Require(!lists_.empty(), "its first operand is not a list");
    return lists_.front();
  }

  std::vector<int64_t> item_shape() const { return TypeOf(list().items).getShape().drop_front(); }

  bool IsFull() const {
    return ConstantInts(list().size) == std::vector{TypeOf(list().items).getDimSize(0)};
  }

  Value Operand(unsigned index) const {
    Require(index < op_->getNumOperands(), "it has too few operands");
    return op_->getOperand(index);
  }

  int64_t Count(unsigned operand) const {
    const auto count = ConstantInts(Operand(operand));
    Require(count && count->size() == 1 && count->front() >= 0,
            "the most items that it can hold is not a constant");
    return count->front();
  }

  int64_t CountOfIndices(unsigned operand) const {
    const auto indices = ConstantInts(Operand(operand));
    Require(indices.has_value(), "the most items that it can hold is not a constant");
    int64_t count = 0;
    for (const int64_t index : *indices) count = std::max(count, index + 1);
    return count;
  }

  Value StaticRows(unsigned operand) const {
    const auto type = cast<TensorType>(Operand(operand).getType());
    Require(type.hasStaticShape() && type.getRank() > 0, "the shape of its items is unknown");
    return Operand(operand);
  }

  // Zeros for `count` items of the list that the op makes.
  Value Zeros(int64_t count) {
    TensorType item = tf_type::SubtypeOf(op_->getResult(0).getType());
    if (auto dtype = op_->getAttrOfType<mlir::TypeAttr>("element_dtype"); dtype && !item) {
      item = mlir::UnrankedTensorType::get(dtype.getValue());
    }
    const auto shape = ConstantInts(Operand(0));
    if (item && shape && llvm::all_of(*shape, [](int64_t size) { return size >= 0; })) {
      item = item.clone(*shape);
    }
    Require(item && item.hasStaticShape(), "the shape of its items is unknown");
    return Zeros(item.clone(Prepend(count, item.getShape())));
  }

  Value Zeros(RankedTensorType type) {
    const DType dtype = tf::DTypeOf(type).value_or(DType::kInvalid);
    Require(IsPlainData(dtype) || dtype == DType::kString, "its items are not numbers or strings");
    return Broadcast(builder_.Constant(Tensor(dtype, {})), type.getShape());
  }

  Value Broadcast(Value scalar, llvm::ArrayRef<int64_t> shape) {
    return builder_.Op("BroadcastTo", TypeOf(scalar).clone(shape), {scalar, builder_.Ints(shape)});
  }

  Value Add(Value size, int64_t amount) {
    if (const auto known = ConstantInts(size)) return builder_.Int(known->front() + amount);
    return builder_.Op("AddV2", size.getType(), {size, builder_.Int(amount)});
  }

  // The rows at `indices`, as the op's result of that number.
  Value Take(Value indices, unsigned result) {
    Require(result < op_->getNumResults(), "it has too few results");
    return builder_.Op("GatherV2", op_->getResult(result).getType(),
                       {list().items, indices, builder_.Int(0)});
  }

  Value Expand(Value x, int64_t axis, RankedTensorType type) {
    return builder_.Op("ExpandDims", type, {x, builder_.Int(axis)});
  }

  Value SetRow(Value index, Value item) {
    const RankedTensorType items = TypeOf(list().items);
    Require(tf_type::AreCompatible(item.getType(), items.clone(item_shape())),
            "the list holds items of another shape");
    const Value position = Expand(index, 0, RankedTensorType::get({1}, builder_.getI32Type()));
    return builder_.Op("TensorScatterUpdate", items, {list().items, position, item});
  }

  Value ScatterRows(Value items, Value indices, Value rows) {
    const auto column = RankedTensorType::get({ShapedType::kDynamic, 1}, builder_.getI32Type());
    return builder_.Op("TensorScatterUpdate", items.getType(),
                       {items, Expand(indices, 1, column), rows});
  }

  mlir::Operation* op_;
  llvm::ArrayRef<DecomposedList> lists_;
  TfBuilder builder_;
};

struct Rule {
  StringRef op_type;
  ListOpResults (ListOp::*rewrite)();
};

constexpr Rule kRules[] = {
    {"AddN", &ListOp::AddN},
    {"EmptyTensorList", &ListOp::Empty},
    {"TensorListConcat", &ListOp::Concat},
    {"TensorListConcatV2", &ListOp::Concat},
    {"TensorListElementShape", &ListOp::ElementShape},
    {"TensorListFromTensor", &ListOp::FromTensor},
    {"TensorListGather", &ListOp::Gather},
    {"TensorListGetItem", &ListOp::Gather},
    {"TensorListLength", &ListOp::Length},
    {"TensorListPopBack", &ListOp::PopBack},
    {"TensorListPushBack", &ListOp::PushBack},
    {"TensorListReserve", &ListOp::Reserve},
    {"TensorListScatter", &ListOp::Scatter},
    {"TensorListScatterIntoExistingList", &ListOp::ScatterInto},
    {"TensorListScatterV2", &ListOp::Scatter},
    {"TensorListSetItem", &ListOp::SetItem},
    {"TensorListSplit", &ListOp::Split},
    {"TensorListStack", &ListOp::Stack},
    {"ZerosLike", &ListOp::ZerosLike},
};

}  // namespace

llvm::ArrayRef<StringRef> ListMakers() { return kMakers; }

mlir::FailureOr<ListOpResults> DecomposeListOp(mlir::Operation* op,
                                               llvm::ArrayRef<DecomposedList> lists) {
  const Result<ListOpResults> results = Capture([&] {
    const Rule* rule = llvm::find_if(
        kRules, [&](const Rule& candidate) { return candidate.op_type == tf::OpType(op); });
    Require(rule != std::end(kRules) && op->getNumResults() > 0, "it needs the list as a whole");
    return (ListOp(op, lists).*rule->rewrite)();
  });
  if (results.ok()) return *results;
  return tf::EmitNodeError(op) << "cannot be decomposed: " << results.status().message();
}

}  // namespace weir
