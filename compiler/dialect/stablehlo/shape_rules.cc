// Typing rules of the ops that make and move elements.

#include <cstdint>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {
namespace {

// A result whose sizes come from an operand's contents.
void YieldAnySizes(Typing& op, int64_t rank) { op.Yield(Sizes(rank, kDynamic), op.element()); }

void RequireStaticResult(Typing& op) {
  Require(op.declared().hasStaticShape(), "the result's shape must be static");
}

void CheckIota(Typing& op) {
  op.Axis("iota_dimension", op.declared().getRank());
  Require(ClassOf(op.declared().getElementType()) != kBool, "cannot count in i1");
  op.YieldAsDeclared();
}

void CheckPaddingValue(Typing& op) {
  op.RequireScalar(1, "the padding value");
  op.RequireSameElement(0, 1);
}

// The operands from `first` on must be one integer scalar for each dimension of operand 0.
void CheckStartIndices(Typing& op, int first) {
  op.RequireOperandsAtLeast(first);
  Require(op.operand_count() - first == op.rank(), "needs ", op.rank(), " start indices, not ",
          op.operand_count() - first);
  for (int operand = first; operand < op.operand_count(); ++operand) {
    op.RequireScalar(operand, "a start index");
    op.RequireIntegers(operand, "a start index");
    op.RequireSameElement(first, operand);
  }
}

void RequireFits(int64_t size, int64_t limit) {
  Require(size == kDynamic || (size >= 0 && (limit == kDynamic || size <= limit)), "a slice of ",
          size, " does not fit in a dimension of ", limit);
}

}  // namespace

void Constant(Typing& op) {
  const mlir::ShapedType type = op.Get<mlir::ElementsAttr>("value").getShapedType();
  const mlir::Type element = op.declared().getElementType();
  const bool quantized = ClassOf(element) == kFloat && !llvm::isa<mlir::FloatType>(element);
  RequireStaticResult(op);
  op.Yield(type.getShape(), quantized ? element : type.getElementType());
}

void ConstantLike(Typing& op) {
  auto value = op.Get<mlir::TypedAttr>("value");
  Require(value && !llvm::isa<mlir::ShapedType>(value.getType()), "the value must be a number");
  op.Yield(op.shape(), value.getType());
}

void Iota(Typing& op) {
  RequireStaticResult(op);
  CheckIota(op);
}

void Broadcast(Typing& op) {
  Sizes shape(op.Integers("broadcast_sizes"));
  for (const int64_t size : shape) {
    Require(size >= 0, "broadcast_sizes must not be negative");
  }
  shape.append(op.shape());
  op.Yield(shape, op.element());
}

void BroadcastInDim(Typing& op) {
  const llvm::ArrayRef<int64_t> result = op.declared().getShape();
  const llvm::ArrayRef<int64_t> axes = op.IntegersOfSize("broadcast_dimensions", op.rank());
  RequireAxes("broadcast_dimensions", op.declared().getRank(), axes);
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    if (op.shape()[axis] != 1) {
      Merge(op.shape()[axis], result[axes[axis]], "the operand's and the result's sizes");
    }
  }
  op.Yield(result, op.element());
}

void Concatenate(Typing& op) {
  op.RequireOperandsAtLeast(1);
  const int64_t axis = op.Axis("dimension", op.rank());
  Sizes shape = op.shape();
  int64_t total = 0;
  for (int operand = 0; operand < op.operand_count(); ++operand) {
    op.RequireSameElement(0, operand);
    shape[axis] = kDynamic;
    shape = Merge(shape, op.shape(operand), "the operands' shapes");
    total = Plus(total, shape[axis]);
  }
  shape[axis] = total;
  op.Yield(shape, op.element());
}

void Pad(Typing& op) {
  CheckPaddingValue(op);
  const llvm::ArrayRef<int64_t> low = op.IntegersOfSize("edge_padding_low", op.rank());
  const llvm::ArrayRef<int64_t> high = op.IntegersOfSize("edge_padding_high", op.rank());
  const llvm::ArrayRef<int64_t> interior = op.IntegersOfSize("interior_padding", op.rank());
  Sizes shape = op.shape();
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    Require(interior[axis] >= 0, "interior_padding must not be negative");
    shape[axis] = PaddedSize(shape[axis], Plus(interior[axis], 1), low[axis], high[axis]);
    Require(shape[axis] >= 0 || shape[axis] == kDynamic, "dimension ", axis, " ends up negative");
  }
  op.Yield(shape, op.element());
}

void Reshape(Typing& op) {
  const llvm::ArrayRef<int64_t> result = op.declared().getShape();
  Merge(ElementCount(op.shape()), ElementCount(result), "the numbers of elements");
  op.Yield(result, op.element());
}

void Reverse(Typing& op) {
  RequireAxes("dimensions", op.rank(), op.Integers("dimensions"));
  op.Yield(op.shape(), op.element());
}

void Slice(Typing& op) {
  const llvm::ArrayRef<int64_t> starts = op.IntegersOfSize("start_indices", op.rank());
  const llvm::ArrayRef<int64_t> limits = op.IntegersOfSize("limit_indices", op.rank());
  const llvm::ArrayRef<int64_t> strides = op.IntegersOfSize("strides", op.rank());
  Sizes shape = op.shape();
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    Require(strides[axis] > 0, "strides must be positive");
    Require(starts[axis] >= 0 && starts[axis] <= limits[axis] &&
                (shape[axis] == kDynamic || limits[axis] <= shape[axis]),
            "the range ", starts[axis], ":", limits[axis], " is outside dimension ", axis);
    const int64_t length = limits[axis] - starts[axis];
    shape[axis] = length == 0 ? 0 : (length - 1) / strides[axis] + 1;
  }
  op.Yield(shape, op.element());
}

void Transpose(Typing& op) {
  const llvm::ArrayRef<int64_t> permutation = op.IntegersOfSize("permutation", op.rank());
  RequireAxes("permutation", op.rank(), permutation);
  Sizes shape;
  for (const int64_t axis : permutation) {
    shape.push_back(op.shape()[axis]);
  }
  op.Yield(shape, op.element());
}

void DynamicSlice(Typing& op) {
  CheckStartIndices(op, 1);
  Sizes shape(op.IntegersOfSize("slice_sizes", op.rank()));
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    if (shape[axis] == kSymbolicSize && op.declared().getEncoding()) {
      shape[axis] = kDynamic;
    }
    RequireFits(shape[axis], op.shape()[axis]);
  }
  op.Yield(shape, op.element());
}

void DynamicUpdateSlice(Typing& op) {
  CheckStartIndices(op, 2);
  op.RequireSameElement(0, 1);
  Require(op.rank(0) == op.rank(1), "the update must have the operand's rank");
  for (int64_t axis = 0; axis < op.rank(); ++axis) {
    RequireFits(op.shape(1)[axis], op.shape()[axis]);
  }
  op.Yield(op.shape(), op.element());
}

void DynamicBroadcastInDim(Typing& op) {
  op.RequireIndexVector(1, op.declared().getRank(), "output_dimensions");
  RequireAxes("the known dimensions", op.rank(), op.Integers("known_expanding_dimensions"),
              op.Integers("known_nonexpanding_dimensions"));
  BroadcastInDim(op);
}

void DynamicIota(Typing& op) {
  op.RequireIndexVector(0, op.declared().getRank(), "output_shape");
  CheckIota(op);
}

void DynamicPad(Typing& op) {
  CheckPaddingValue(op);
  op.RequireIndexVector(2, op.rank(), "edge_padding_low");
  op.RequireIndexVector(3, op.rank(), "edge_padding_high");
  op.RequireIndexVector(4, op.rank(), "interior_padding");
  YieldAnySizes(op, op.rank());
}

void DynamicReshape(Typing& op) {
  op.RequireIndexVector(1, op.declared().getRank(), "output_shape");
  Reshape(op);
}

void RealDynamicSlice(Typing& op) {
  op.RequireIndexVector(1, op.rank(), "start_indices");
  op.RequireIndexVector(2, op.rank(), "limit_indices");
  op.RequireIndexVector(3, op.rank(), "strides");
  YieldAnySizes(op, op.rank());
}

void GetDimensionSize(Typing& op) {
  op.Axis("dimension", op.rank());
  op.Yield({}, mlir::IntegerType::get(op.getContext(), 32));
}

}  // namespace weir::stablehlo::rules
