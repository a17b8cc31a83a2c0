// Typing rules of the elementwise ops.

#include <cstdint>

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/dialect/stablehlo/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "runtime/core/status.h"

namespace weir::stablehlo::rules {
namespace {

// The shape of operands that must all have one type.
Sizes ShapeOfAll(Typing& op) {
  for (int operand = 1; operand < op.operand_count(); ++operand) {
    op.RequireSameElement(0, operand);
  }
  return op.CommonShape(0, op.operand_count());
}

Sizes MergeUnlessScalar(const Sizes& shape, const Sizes& other) {
  return other.empty() ? shape : Merge(shape, other, "the operands' shapes");
}

int64_t BitWidth(mlir::Type element) {
  if (auto quantized = llvm::dyn_cast<mlir::quant::QuantizedType>(element)) {
    return quantized.getStorageTypeIntegralWidth();
  }
  const mlir::Type part = RealPartOf(element);
  Require(part.isIntOrFloat(), "needs element types of known width");
  return static_cast<int64_t>(part.getIntOrFloatBitWidth()) * (part == element ? 1 : 2);
}

}  // namespace

void SameType(Typing& op) { op.Yield(ShapeOfAll(op), op.element()); }

void RealOfOperand(Typing& op) { op.Yield(op.shape(), RealPartOf(op.element())); }

void Predicate(Typing& op) { op.Yield(ShapeOfAll(op), mlir::IntegerType::get(op.getContext(), 1)); }

void Convert(Typing& op) { op.Yield(op.shape(), op.declared().getElementType()); }

void Compare(Typing& op) {
  if (llvm::cast<CompareOp>(op.getOperation()).is_total_order()) {
    Require(ClassOf(op.element()) == kFloat, "has a total order only for floats");
  }
  Predicate(op);
}

void Complex(Typing& op) {
  Require(op.element().isF32() || op.element().isF64(), "takes only f32 or f64");
  op.Yield(ShapeOfAll(op), mlir::ComplexType::get(op.element()));
}

void Clamp(Typing& op) {
  op.RequireSameElement(0, 1);
  op.RequireSameElement(1, 2);
  op.Yield(MergeUnlessScalar(MergeUnlessScalar(op.shape(1), op.shape(0)), op.shape(2)),
           op.element());
}

void Select(Typing& op) {
  Require(ClassOf(op.element(0)) == kBool, "the predicate must hold i1");
  op.RequireSameElement(1, 2);
  op.Yield(MergeUnlessScalar(op.CommonShape(1, 2), op.shape(0)), op.element(1));
}

void ReducePrecision(Typing& op) {
  Require(op.Integer("exponent_bits") >= 1, "exponent_bits must be positive");
  Require(op.Integer("mantissa_bits") >= 0, "mantissa_bits must not be negative");
  SameType(op);
}

void BitcastConvert(Typing& op) {
  const mlir::Type element = op.declared().getElementType();
  Require((ClassOf(element) == kComplex) == (ClassOf(op.element()) == kComplex),
          "cannot convert between real and complex types");
  const int64_t from = BitWidth(op.element());
  const int64_t to = BitWidth(element);
  Require(std::min(from, to) > 0 && std::max(from, to) % std::min(from, to) == 0,
          "one element width must divide the other");

  Sizes shape = op.shape();
  if (from > to) {
    shape.push_back(from / to);
  } else if (from < to) {
    Require(!shape.empty(), "a scalar cannot be widened");
    Merge(shape.pop_back_val(), to / from, "the last dimension and the ratio of the widths");
  }
  op.Yield(shape, element);
}

}  // namespace weir::stablehlo::rules
