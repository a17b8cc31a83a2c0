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

#include <optional>
#include <vector>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/typing.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"
#include "compiler/reference/interpreter.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Builders.h"

namespace weir::expand {
namespace {

using mlir::Operation;
using mlir::RankedTensorType;
using stablehlo::OpKind;
using stablehlo::Sizes;

// A larger tensor is no list of sizes.
constexpr int64_t kMaxSizes = 64;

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

// The same op with an attribute in place of its last operand.
Operation* MakeStatic(Operation* op, OpKind kind, llvm::StringRef name, mlir::Attribute value) {
  mlir::OperationState state(op->getLoc(), stablehlo::NameOf(kind));
  state.addOperands(op->getOperands().drop_back());
  state.addTypes(op->getResultTypes());
  state.addAttributes(op->getAttrDictionary().getValue());
  state.attributes.set(name, value);
  Operation* replacement = mlir::OpBuilder(op).create(state);
  op->replaceAllUsesWith(replacement);
  op->erase();
  return replacement;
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

// Uses the contents of the size operands of `op`, which it may replace.
Operation* ApplySizes(Operation* op, const std::vector<Dims>& lists) {
  mlir::Builder builder(op->getContext());
  const Sizes shape = ShapeOf(op->getOperand(0));
  const bool is_static = !mlir::ShapedType::isDynamicShape(shape);
  const OpKind kind = stablehlo::KindOf(op);
  if (kind == OpKind::kDynamicGather) {
    return MakeStatic(op, OpKind::kGather, "slice_sizes", builder.getDenseI64ArrayAttr(lists[0]));
  }
  if (kind == OpKind::kDynamicConv) {
    auto type = RankedTensorType::get(ShapeOf(op->getOperand(2)), builder.getI64Type());
    return MakeStatic(op, OpKind::kConvolution, "padding",
                      mlir::DenseIntElementsAttr::get(type, lists[0]));
  }
  if (lists.size() == 1) {
    SetSizes(op->getResult(0), lists[0]);
  } else if (is_static) {
    const auto shape_of_result = kind == OpKind::kDynamicPad ? PaddedShape : SlicedShape;
    SetSizes(op->getResult(0), shape_of_result(shape, lists[0], lists[1], lists[2]));
  }
  return op;
}

class Refiner {
 public:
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

  void VisitOp(Operation* op) {
    const auto sizes = ContentsOf(SizeOperands(op));
    if (sizes && !sizes->empty()) {
      AtSiteOf(op, [&] { op = ApplySizes(op, Materialize(op, *sizes)); });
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
    if (op->getNumResults() != 1 || !MayHoldSizes(op->getResult(0).getType()) ||
        op->getNumRegions() > 0 || kind == OpKind::kRng) {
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

  llvm::DenseMap<mlir::Value, Tensor> known_;
};

}  // namespace

bool NeedsRefining(Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  return kind == OpKind::kDynamicConv || kind == OpKind::kDynamicGather ||
         llvm::any_of(op->getResultTypes(), IsOpen) || !llvm::all_of(SizeOperands(op), IsLiteral);
}

void RefineShapes(mlir::func::FuncOp function) {
  const auto find = [](Operation* op) {
    return NeedsRefining(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  if (function.walk(find).wasInterrupted()) {
    Refiner().Visit(function.front());
  }
  UpdateSignature(function);
}

}  // namespace weir::expand
