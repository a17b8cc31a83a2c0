#include "compiler/lite/lower_tensor_lists.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/lite/builder/values.h"
#include "compiler/lite/list_families.h"
#include "compiler/lite/rewriting.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::lite {
namespace {

// Writes one list op as ops on tensors. Shape inference gives them their shapes afterwards.
//
// An open size of the items is 1 until the list is given one, and is then broadcast to the item's.
class ListOp {
 public:
  ListOp(Operation* op, mlir::RankedTensorType item) : b_(op), op_(op), item_(item) {}

  Values Empty() { return {Zeros(b_.Int(0), In(0))}; }
  Values Reserve() { return {Zeros(In(1), In(0))}; }
  Values Same() { return {In(0)}; }
  Values Length() { return {Count(In(0))}; }
  Values Pick() { return {Take(In(0), In(1))}; }
  Values Scatter() { return ScatterInto(b_.Int(0)); }
  Values ScatterV2() { return ScatterInto(In(3)); }
  Values ScatterIntoExisting() { return {Write(Grow(In(0), Reach(In(2))), In(2), In(1))}; }
  Values PushBack() { return {Append(Fit(In(0), Row(In(1))), Row(In(1)))}; }
  Values Resize() { return {First(Grow(In(0), In(1)), In(1))}; }

  Values PopBack() {
    const Value last = Integers("Sub", {Count(In(0)), b_.Int(1)});
    return {First(In(0), last), Take(In(0), last)};
  }

  Values SetItem() {
    const auto resizes = op_->getAttrOfType<mlir::BoolAttr>("resize_if_index_out_of_bounds");
    const Value indices = Integers("Reshape", {In(1), b_.Ints({1})}, {1});
    return {Write(resizes && resizes.getValue() ? Grow(In(0), Reach(indices)) : In(0), indices,
                  Row(In(2)))};
  }

  Values ElementShape() {
    const Value shape = b_.Ints(item_.getShape());
    return {b_.Op("Cast", WithDType(shape, DTypeOf(op_->getResult(0))), shape)};
  }

  Values Concat() {
    Ints shape = item_.getShape().vec();
    const int64_t length = std::exchange(shape.front(), -1);
    const Value count = b_.Reshape(Count(In(0)), {1});
    return {
        b_.Op("Reshape", op_->getResult(0).getType(), {In(0), b_.Ints(shape)}),
        b_.Op("Fill", op_->getResult(1).getType(), {count, b_.Constant(Tensor::Scalar(length))})};
  }

 private:
  Value In(unsigned index) const { return op_->getOperand(index); }

  Type RowsType() const {
    Ints shape = item_.getShape().vec();
    shape.insert(shape.begin(), kOpen);
    return item_.clone(shape);
  }

  Value Integers(llvm::StringRef op_type, mlir::ValueRange operands, const Ints& shape = {}) {
    return b_.Op(op_type, mlir::RankedTensorType::get(shape, b_.getI32Type()), operands);
  }

  Value ShapeOfRows(Value rows) { return Integers("Shape", rows, {item_.getRank() + 1}); }
  Value Count(Value rows) {
    return Integers("GatherV2", {ShapeOfRows(rows), b_.Int(0), b_.Int(0)});
  }
  Value Row(Value item) { return b_.Op("ExpandDims", RowsType(), {item, b_.Int(0)}); }
  Value Append(Value rows, Value more) {
    return b_.Op("ConcatV2", RowsType(), {rows, more, b_.Int(0)});
  }

  Value Take(Value rows, Value indices) {
    return b_.Op("GatherV2", mlir::UnrankedTensorType::get(item_.getElementType()),
                 {rows, indices, b_.Int(0)});
  }

  // `count`, and then the sizes of an item.
  Value WithCount(Value count, Value item_sizes) {
    return Integers("ConcatV2",
                    {Integers("Reshape", {count, b_.Ints({1})}, {1}), item_sizes, b_.Int(0)},
                    {item_.getRank() + 1});
  }

  Value ItemSizes(Value rows) {
    if (item_.hasStaticShape()) return b_.Ints(item_.getShape());
    return Integers("Slice", {ShapeOfRows(rows), b_.Ints({1}), b_.Ints({item_.getRank()})},
                    {item_.getRank()});
  }

  Value Filled(Value count, Value item_sizes) {
    const Value zero = b_.Constant(Tensor(*tf::DTypeOf(item_), {}));
    return b_.Op("Fill", RowsType(), {WithCount(count, item_sizes), zero});
  }

  // `declared` may give at run time the sizes that the type lacks.
  Value Zeros(Value count, Value declared) {
    Ints least = item_.getShape().vec();
    std::ranges::replace(least, kOpen, 1);
    Value sizes = b_.Ints(least);
    if (!item_.hasStaticShape()) {
      const Value given = b_.Op("Cast", WithDType(declared, DType::kInt32), declared);
      sizes = Integers("Maximum", {sizes, given}, {item_.getRank()});
    }
    return Filled(count, sizes);
  }

  // `rows`, with items of the same sizes as those of `others`.
  Value Fit(Value rows, Value others) {
    if (item_.hasStaticShape()) return rows;
    return b_.Op("BroadcastTo", RowsType(), {rows, WithCount(Count(rows), ItemSizes(others))});
  }

  Value Grow(Value rows, Value count) {
    const Value missing = Integers("Maximum", {Integers("Sub", {count, Count(rows)}), b_.Int(0)});
    return Append(rows, Filled(missing, ItemSizes(rows)));
  }

  Value First(Value rows, Value count) {
    return b_.Op("Slice", RowsType(),
                 {rows, b_.Ints(Ints(item_.getRank() + 1, 0)), WithCount(count, ItemSizes(rows))});
  }

  // The length of a list that has these indices.
  Value Reach(Value indices) {
    return Integers("AddV2", {Integers("Max", {indices, b_.Int(0)}), b_.Int(1)});
  }

  Value Write(Value rows, Value indices, Value items) {
    const Value column = Integers("ExpandDims", {indices, b_.Int(1)}, {kOpen, 1});
    return b_.Op("TensorScatterUpdate", RowsType(), {Fit(rows, items), column, items});
  }

  Values ScatterInto(Value least) {
    const Value count = Integers("Maximum", {Reach(In(1)), least});
    return {Write(Filled(count, ItemSizes(In(0))), In(1), In(0))};
  }

  TfBuilder b_;
  Operation* op_;
  mlir::RankedTensorType item_;
};

struct Lowering {
  llvm::StringRef op_type;
  Values (ListOp::*lower)();
};

constexpr Lowering kLowerings[] = {
    {"EmptyTensorList", &ListOp::Empty},
    {"TensorListConcat", &ListOp::Concat},
    {"TensorListConcatV2", &ListOp::Concat},
    {"TensorListElementShape", &ListOp::ElementShape},
    {"TensorListFromTensor", &ListOp::Same},
    {"TensorListGather", &ListOp::Pick},
    {"TensorListGetItem", &ListOp::Pick},
    {"TensorListLength", &ListOp::Length},
    {"TensorListPopBack", &ListOp::PopBack},
    {"TensorListPushBack", &ListOp::PushBack},
    {"TensorListReserve", &ListOp::Reserve},
    {"TensorListResize", &ListOp::Resize},
    {"TensorListScatter", &ListOp::Scatter},
    {"TensorListScatterIntoExistingList", &ListOp::ScatterIntoExisting},
    {"TensorListScatterV2", &ListOp::ScatterV2},
    {"TensorListSetItem", &ListOp::SetItem},
    {"TensorListStack", &ListOp::Same},
};

const Lowering* LoweringOf(Operation* op) {
  const auto* found = std::ranges::find(kLowerings, tf::OpType(op), &Lowering::op_type);
  return found == std::end(kLowerings) ? nullptr : found;
}

// Why `op` keeps its list from being a tensor, or nothing.
std::string_view Obstacle(Operation* op, mlir::RankedTensorType item) {
  const Lowering* lowering = LoweringOf(op);
  if (lowering == nullptr) return "TensorFlow Lite has no such op";
  if (!item) return "the items of its list differ in shape, or their rank is unknown";
  const bool has_pieces = item.getRank() > 0 && item.hasStaticShape();
  return lowering->lower == &ListOp::Concat && !has_pieces
             ? "the items of its list may differ in length"
             : "";
}

// The declared shape is lost once the items have narrowed it.
void FoldElementShapes(mlir::ModuleOp module) {
  for (Operation* op : OpsIn(module)) {
    if (tf::OpType(op) != "TensorListElementShape") continue;
    const auto declared = llvm::dyn_cast_if_present<mlir::RankedTensorType>(
        tf_type::SubtypeOf(op->getOperand(0).getType()));
    if (!declared) continue;
    op->replaceAllUsesWith(ListOp(op, declared).ElementShape());
    op->erase();
  }
}

void Lower(const ListFamily& family) {
  bool is_lowerable = !family.ops.empty();
  for (Operation* op : family.ops) {
    const std::string_view obstacle = Obstacle(op, family.item);
    if (obstacle.empty()) continue;
    MarkObstacle(op, Status(StatusCode::kUnimplemented, std::string(obstacle)));
    is_lowerable = false;
  }
  if (!is_lowerable) return;

  Ints shape = family.item.getShape().vec();
  shape.insert(shape.begin(), kOpen);
  for (Value list : family.values) list.setType(family.item.clone(shape));
  for (Operation* op : family.ops) {
    ListOp list_op(op, family.item);
    op->replaceAllUsesWith((list_op.*LoweringOf(op)->lower)());
    op->erase();
  }
}

void LowerModule(mlir::ModuleOp module) {
  FoldElementShapes(module);
  for (const ListFamily& family : FindListFamilies(module)) Lower(family);
  RetypeFunctions(module);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLowerTensorListsPass() {
  return MakeLitePass(
      {"tfl-lower-static-tensor-list", "Replace each TensorList with a tensor of its items"},
      LowerModule);
}

}  // namespace weir::lite
