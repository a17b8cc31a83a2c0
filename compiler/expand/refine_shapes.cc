// Gives static types to values whose sizes are open (dynamic, but not symbolic), wherever the
// operands' shapes and the arithmetic on them decide the sizes. That is how JAX writes programs
// for any shape.
//
//   %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<3xf32>) -> tensor<i32>
//   %s = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
//   %1 = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
// =>
//   %s = stablehlo.constant dense<3> : tensor<1xi32>
//   %1 = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi32>) -> tensor<3xf32>

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/typing.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"
#include "compiler/reference/interpreter.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace weir::expand {
namespace {

using mlir::Operation;
using mlir::RankedTensorType;
using stablehlo::OpKind;
using stablehlo::Sizes;

// A larger tensor is no list of sizes.
constexpr int64_t kMaxSizes = 64;

// JAX has these custom calls for ops that have no dynamic form. Their last operands are attributes.
constexpr llvm::StringLiteral kDynamicReduceWindow = "stablehlo.dynamic_reduce_window";
constexpr llvm::StringLiteral kDynamicTopK = "stablehlo.dynamic_top_k";
constexpr std::array kWindowLists = {"window_dimensions", "window_strides", "base_dilations",
                                     "window_dilations", "padding"};

bool IsCallOf(Operation* op, llvm::StringRef target) {
  auto call = llvm::dyn_cast<stablehlo::CustomCallOp>(op);
  return call && call.call_target_name() == target;
}

bool IsOpen(mlir::Type type) {
  auto tensor = llvm::dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.hasStaticShape() &&
         !llvm::isa_and_present<mlir::AffineMapAttr>(tensor.getEncoding());
}

bool MayHoldSizes(mlir::Type type) {
  auto tensor = llvm::dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && tensor.getElementType().isInteger() &&
         llvm::all_of(tensor.getShape(), [](int64_t size) { return size <= kMaxSizes; }) &&
         tensor.getRank() <= 2;
}

Sizes ShapeOf(mlir::Value value) {
  auto tensor = llvm::dyn_cast<RankedTensorType>(value.getType());
  return tensor ? Sizes(tensor.getShape()) : Sizes();
}

// The operands whose contents give the result's shape.
mlir::OperandRange SizeOperands(Operation* op) {
  if (IsCallOf(op, kDynamicReduceWindow) || IsCallOf(op, kDynamicTopK)) {
    return op->getOperands().take_back(IsCallOf(op, kDynamicTopK) ? 1 : kWindowLists.size());
  }
  switch (stablehlo::KindOf(op)) {
    case OpKind::kDynamicIota:
      return op->getOperands();
    case OpKind::kDynamicBroadcastInDim:
    case OpKind::kDynamicReshape:
    case OpKind::kRealDynamicSlice:
      return op->getOperands().drop_front(1);
    case OpKind::kDynamicConv:
    case OpKind::kDynamicGather:
    case OpKind::kDynamicPad:
    case OpKind::kRng:
      return op->getOperands().drop_front(2);
    default:
      return op->getOperands().take_front(0);
  }
}

bool IsLiteral(mlir::Value value) {
  auto call = value.getDefiningOp<stablehlo::CustomCallOp>();
  return value.getDefiningOp<stablehlo::ConstantOp>() ||
         (call && call.call_target_name() == stablehlo::kDimsTarget);
}

void SetShape(mlir::Value value, llvm::ArrayRef<int64_t> shape) {
  auto type = llvm::cast<RankedTensorType>(value.getType());
  Require(mlir::succeeded(mlir::verifyCompatibleShape(type.getShape(), shape)), "the shape ",
          shape.vec(), " does not fit the type");
  if (IsOpen(type)) {
    value.setType(RankedTensorType::get(shape, type.getElementType()));
  }
}

void SetSizes(mlir::Value value, const Dims& sizes) {
  ElementCount(sizes);  // Refuses negative sizes.
  SetShape(value, sizes);
}

// Replaces `op` by an op that has `attributes` in place of the size operands.
Operation* MakeStatic(Operation* op, OpKind kind, mlir::NamedAttrList attributes,
                      std::unique_ptr<mlir::Region> body = nullptr) {
  mlir::OperationState state(op->getLoc(), stablehlo::NameOf(kind));
  state.addOperands(op->getOperands().drop_back(SizeOperands(op).size()));
  state.addTypes(op->getResultTypes());
  state.attributes = std::move(attributes);
  if (body) {
    state.addRegion(std::move(body));
  }
  Operation* replacement = mlir::OpBuilder(op).create(state);
  op->replaceAllUsesWith(replacement);
  return replacement;
}

mlir::Attribute PaddingAttribute(mlir::Builder& builder, const Dims& values) {
  Require(values.size() % 2 == 0, "the padding must come in pairs");
  auto type = RankedTensorType::get({std::ssize(values) / 2, 2}, builder.getI64Type());
  return mlir::DenseIntElementsAttr::get(type, values);
}

Operation* MakeReduceWindow(Operation* op, const std::vector<Dims>& lists) {
  Require(lists.size() == kWindowLists.size(), "expected the five lists of a window");
  mlir::OpBuilder builder(op->getContext());
  mlir::NamedAttrList attributes;
  for (const auto& [name, list] : llvm::zip_equal(kWindowLists, lists)) {
    attributes.set(name, builder.getDenseI64ArrayAttr(list));
  }
  attributes.set("padding", PaddingAttribute(builder, lists.back()));

  auto body = std::make_unique<mlir::Region>();
  mlir::IRMapping mapping;
  CalledComputation(op).getBody().cloneInto(body.get(), mapping);
  Operation& terminator = body->front().back();
  builder.setInsertionPoint(&terminator);
  builder.create(op->getLoc(), builder.getStringAttr(stablehlo::NameOf(OpKind::kReturn)),
                 terminator.getOperands());
  terminator.erase();
  return MakeStatic(op, OpKind::kReduceWindow, attributes, std::move(body));
}

// The static form of an op that the code generator knows no dynamic form of, or null.
Operation* StaticForm(Operation* op, const std::vector<Dims>& lists) {
  mlir::Builder builder(op->getContext());
  mlir::NamedAttrList attributes(op->getAttrDictionary());
  if (stablehlo::KindOf(op) == OpKind::kDynamicGather) {
    attributes.set("slice_sizes", builder.getDenseI64ArrayAttr(lists[0]));
    return MakeStatic(op, OpKind::kGather, attributes);
  }
  if (stablehlo::KindOf(op) == OpKind::kDynamicConv) {
    attributes.set("padding", PaddingAttribute(builder, lists[0]));
    return MakeStatic(op, OpKind::kConvolution, attributes);
  }
  if (IsCallOf(op, kDynamicTopK)) {
    Require(lists[0].size() == 1, "k must be one number");
    op->getContext()->loadDialect<stablehlo::ChloDialect>();
    return MakeStatic(
        op, OpKind::kChloTopK,
        llvm::ArrayRef(builder.getNamedAttr("k", builder.getI64IntegerAttr(lists[0][0]))));
  }
  return IsCallOf(op, kDynamicReduceWindow) ? MakeReduceWindow(op, lists) : nullptr;
}

Dims SlicedShape(const Sizes& shape, const Dims& starts, const Dims& limits, const Dims& strides) {
  Dims sizes;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    Require(starts[axis] >= 0 && starts[axis] <= limits[axis] && limits[axis] <= shape[axis] &&
                strides[axis] > 0,
            "cannot slice from ", starts, " to ", limits, " by ", strides);
    const int64_t length = limits[axis] - starts[axis];
    sizes.push_back(length == 0 ? 0 : (length - 1) / strides[axis] + 1);
  }
  return sizes;
}

Dims PaddedShape(const Sizes& shape, const Dims& low, const Dims& high, const Dims& interior) {
  Dims sizes;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    Require(interior[axis] >= 0 && interior[axis] < INT64_MAX, "cannot pad between by ", interior);
    sizes.push_back(stablehlo::PaddedSize(shape[axis], interior[axis] + 1, low[axis], high[axis]));
  }
  return sizes;
}

void ApplySizes(Operation* op, const std::vector<Dims>& lists) {
  const Sizes shape = ShapeOf(op->getOperand(0));
  if (lists.size() == 1) {
    SetSizes(op->getResult(0), lists[0]);
  } else if (!mlir::ShapedType::isDynamicShape(shape)) {
    const bool pads = stablehlo::KindOf(op) == OpKind::kDynamicPad;
    SetSizes(op->getResult(0),
             (pads ? PaddedShape : SlicedShape)(shape, lists[0], lists[1], lists[2]));
  }
}

class Refiner {
 public:
  explicit Refiner(mlir::func::FuncOp function) : rewriter_(function) {}

  void Visit(mlir::Block& block) {
    for (Operation& op : llvm::make_early_inc_range(block)) {
      const OpKind kind = stablehlo::KindOf(&op);
      if (kind == OpKind::kWhile || kind == OpKind::kIf || kind == OpKind::kCase) {
        VisitControlFlow(&op);
      } else if (kind != OpKind::kOther) {
        VisitOp(&op);
      }
    }
  }

 private:
  void VisitControlFlow(Operation* op) {
    const bool is_loop = llvm::isa<stablehlo::WhileOp>(op);
    for (mlir::Region& region : op->getRegions()) {
      for (const mlir::BlockArgument argument : region.getArguments()) {
        const mlir::Value initial = op->getOperand(argument.getArgNumber());
        AtSiteOf(op, [&] { SetShape(argument, ShapeOf(initial)); });
      }
      KeepInvariants(op, region);
      Visit(region.front());
    }
    for (const mlir::OpResult result : op->getResults()) {
      const unsigned index = result.getResultNumber();
      const auto returned = [&](mlir::Region& region) {
        return region.front().back().getOperand(index);
      };
      const Sizes shape = ShapeOf(is_loop ? op->getOperand(index) : returned(op->getRegion(0)));
      AtSiteOf(op, [&] {
        for (mlir::Region& region : op->getRegions().drop_front()) {
          if (ShapeOf(returned(region)) != shape) {
            Unsupported("the shape of result ", index, " is not known before the run");
          }
        }
        SetShape(result, shape);
      });
    }
  }

  // A size that a loop hands on unchanged is known inside it too.
  void KeepInvariants(Operation* op, mlir::Region& region) {
    for (unsigned i = 0; i < region.getNumArguments(); ++i) {
      mlir::Block& body = stablehlo::WhileOp(op).body().front();
      if (body.back().getOperand(i) == body.getArgument(i) && known_.contains(op->getOperand(i))) {
        known_[region.getArgument(i)] = known_.lookup(op->getOperand(i));
      }
    }
  }

  std::optional<std::vector<Tensor>> ContentsOf(mlir::ValueRange values) const {
    std::vector<Tensor> tensors;
    for (const mlir::Value value : values) {
      tensors.push_back(known_.lookup(value));
      if (!tensors.back().valid()) {
        return std::nullopt;
      }
    }
    return tensors;
  }

  // Makes constants of the size operands, which is how later steps and the code generator see them.
  static std::vector<Dims> Materialize(Operation* op, const std::vector<Tensor>& tensors) {
    mlir::OpBuilder builder(op);
    std::vector<Dims> lists;
    for (const Tensor& tensor : tensors) {
      mlir::OpOperand& operand =
          op->getOpOperand(op->getNumOperands() - tensors.size() + lists.size());
      if (!IsLiteral(operand.get())) {
        const mlir::ElementsAttr value = ToElementsAttr(op->getContext(), tensor);
        operand.set(op->getDialect()
                        ->materializeConstant(builder, value, value.getType(), op->getLoc())
                        ->getResult(0));
      }
      lists.push_back(tensor.ToIntegers());
    }
    return lists;
  }

  // A real_dynamic_slice from `start` to `start + sizes` is a dynamic_slice if the sizes are known.
  bool ReplaceMovingSlice(Operation* op) {
    Operation* limit = op->getOperand(2).getDefiningOp();
    if (limit == nullptr || stablehlo::KindOf(limit) != OpKind::kAdd ||
        limit->getOperand(0) != op->getOperand(1) || IsOpen(op->getOperand(0).getType())) {
      return false;
    }
    const auto lists = ContentsOf({limit->getOperand(1), op->getOperand(3)});
    if (!lists || lists->back().ToIntegers() != Dims(lists->back().size(), 1)) {
      return false;
    }
    AtSiteOf(op, [&] { SetSizes(op->getResult(0), lists->front().ToIntegers()); });
    rewriter_.Replace(op, [](Original& slice) {
      hlo::Arrays starts;
      for (int64_t axis = 0; axis < slice.input().rank(); ++axis) {
        starts.push_back(hlo::IndexInDim(slice.input(1), 0, axis));
      }
      return hlo::Arrays{hlo::DynamicSlice(slice.input(), starts, slice.shape())};
    });
    return true;
  }

  void VisitOp(Operation* op) {
    const auto sizes = ContentsOf(SizeOperands(op));
    if (!sizes && stablehlo::KindOf(op) == OpKind::kRealDynamicSlice && ReplaceMovingSlice(op)) {
      return;
    }
    if (sizes && !sizes->empty()) {
      Operation* replacement = nullptr;
      AtSiteOf(op, [&] {
        const std::vector<Dims> lists = Materialize(op, *sizes);
        replacement = StaticForm(op, lists);
        if (replacement == nullptr) {
          ApplySizes(op, lists);
        } else {
          Require(mlir::succeeded(stablehlo::VerifyOp(replacement)), "its sizes are not valid");
        }
      });
      if (replacement != nullptr) {
        std::exchange(op, replacement)->erase();
      }
    }
    AtSiteOf(op, [&] {
      const auto shapes =
          stablehlo::InferResultShapes(op, llvm::map_to_vector(op->getOperands(), ShapeOf));
      for (auto [result, shape] : llvm::zip_equal(op->getResults(), shapes)) {
        SetShape(result, shape);
      }
    });
    Evaluate(op);
  }

  void Evaluate(Operation* op) {
    const OpKind kind = stablehlo::KindOf(op);
    const bool varies =
        kind == OpKind::kRng || kind == OpKind::kPartitionId || kind == OpKind::kReplicaId;
    if (op->getNumResults() != 1 || !MayHoldSizes(op->getResult(0).getType()) ||
        op->getNumRegions() > 0 || varies) {
      return;
    }
    if (kind == OpKind::kGetDimensionSize) {
      const int64_t size = ShapeOf(op->getOperand(0))[stablehlo::OpView(op).Integer("dimension")];
      if (size >= 0 && size <= INT32_MAX) {
        known_[op->getResult(0)] = Tensor::Scalar(static_cast<int32_t>(size));
      }
    } else if (const auto operands = ContentsOf(op->getOperands())) {
      if (auto results = reference::Evaluate(op, *operands); results.ok()) {
        known_[op->getResult(0)] = results->front();
      }
    }
  }

  Rewriter rewriter_;
  llvm::DenseMap<mlir::Value, Tensor> known_;
};

}  // namespace

bool NeedsRefining(Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  return kind == OpKind::kDynamicConv || kind == OpKind::kDynamicGather ||
         IsCallOf(op, kDynamicReduceWindow) || IsCallOf(op, kDynamicTopK) ||
         llvm::any_of(op->getResultTypes(), IsOpen) || !llvm::all_of(SizeOperands(op), IsLiteral);
}

void RefineShapes(mlir::func::FuncOp function) {
  const auto find = [](Operation* op) {
    return NeedsRefining(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  if (function.walk(find).wasInterrupted()) {
    Refiner(function).Visit(function.front());
  }
  UpdateSignature(function);
}

}  // namespace weir::expand
