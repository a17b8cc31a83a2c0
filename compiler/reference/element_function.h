// What an elementwise op does to one element.

#ifndef WEIR_COMPILER_REFERENCE_ELEMENT_FUNCTION_H_
#define WEIR_COMPILER_REFERENCE_ELEMENT_FUNCTION_H_

#include <cstdint>

#include "compiler/dialect/stablehlo/attributes.h"
#include "compiler/dialect/stablehlo/op_kind.h"
#include "compiler/reference/number.h"
#include "runtime/core/dtype.h"

namespace weir::reference {

// The dtype of a tensor type. Throws Failure if there is none.
DType DTypeOf(mlir::Type type);

// Floats are computed in double. Where the specification leaves integers open, XLA is followed:
// x / 0 has all bits set, x % 0 is x, and a shift by the width or more shifts everything out.
class ElementFunction {
 public:
  // Whether `op` is elementwise, counting chlo's ops and a bitcast between types of one width.
  static bool Covers(mlir::Operation* op);

  // Throws Failure if the op is not defined for its dtype.
  explicit ElementFunction(mlir::Operation* op);

  DType result_dtype() const { return result_; }

  // The result is not yet rounded to its dtype. Never throws.
  Number operator()(Number a, Number b = {}, Number c = {}) const;

 private:
  Number Apply(stablehlo::OpKind kind, Number a, Number b) const;
  Number OnIntegers(stablehlo::OpKind kind, Number a, Number b) const;
  Number OnReals(stablehlo::OpKind kind, double a, double b) const;
  Number OnComplexes(stablehlo::OpKind kind, Complex a, Complex b) const;
  bool Compare(Number a, Number b) const;
  double HalfExponential(double x) const;
  double NextAfter(double from, double towards) const;
  double ReducePrecision(double value) const;

  stablehlo::OpKind kind_;
  DType operand_;
  DType result_;
  Family family_;
  int width_;
  stablehlo::ComparisonDirection direction_ = {};
  bool total_order_ = false;
  int64_t exponent_bits_ = 0;
  int64_t mantissa_bits_ = 0;
  int own_mantissa_bits_ = 0;
};

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_ELEMENT_FUNCTION_H_
