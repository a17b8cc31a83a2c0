#ifndef WEIR_COMPILER_CODEGEN_EMIT_LANES_H_
#define WEIR_COMPILER_CODEGEN_EMIT_LANES_H_

#include <cstdint>
#include <span>

#include "compiler/codegen/target/target.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/Value.h"

namespace weir::codegen {

// A scalar or one-dimensional vector in generated code, with operators that
// emit ops, so that a formula reads as one. Floating-point ops carry no
// fast-math flags; integers wrap and, unless a name says otherwise, are signed.
class Lanes {
 public:
  Lanes(mlir::ImplicitLocOpBuilder& builder, const Target& target, mlir::Value value)
      : builder_(&builder), target_(&target), value_(value) {}

  mlir::ImplicitLocOpBuilder& builder() const { return *builder_; }
  const Target& target() const { return *target_; }
  mlir::Value value() const { return value_; }
  mlir::Type element_type() const;
  unsigned bit_width() const { return element_type().getIntOrFloatBitWidth(); }
  bool is_float() const { return !element_type().isIntOrIndex(); }

  // A constant of the same type.
  Lanes Constant(double number) const;
  Lanes Constant(const llvm::APInt& number) const;

  // Emits `Op` on this value and `others`.
  template <typename Op, typename... Others>
  Lanes Apply(Others... others) const {
    return Wrap(Op::create(*builder_, value_, others.value()...));
  }

  // Emits the cast `Op` to as many lanes of `element`.
  template <typename Op>
  Lanes Cast(mlir::Type element) const {
    return Wrap(Op::create(*builder_, TypeWith(element), value_));
  }

  // Reinterprets floats as integers of the same width, and back.
  Lanes Bits() const;
  Lanes AsFloat() const;

  Lanes Wrap(mlir::Value value) const { return {*builder_, *target_, value}; }
  mlir::Type TypeWith(mlir::Type element) const;

 private:
  mlir::ImplicitLocOpBuilder* builder_;
  const Target* target_;
  mlir::Value value_;
};

// Declares `x op y`, and `x op number` in terms of it.
#define WEIR_LANES_OPERATOR(op)        \
  Lanes operator op(Lanes x, Lanes y); \
  inline Lanes operator op(Lanes x, double y) { return x op x.Constant(y); }

WEIR_LANES_OPERATOR(+)
WEIR_LANES_OPERATOR(-)
WEIR_LANES_OPERATOR(*)
WEIR_LANES_OPERATOR(/)
WEIR_LANES_OPERATOR(&)
WEIR_LANES_OPERATOR(|)
WEIR_LANES_OPERATOR(^)
WEIR_LANES_OPERATOR(<<)
WEIR_LANES_OPERATOR(>>)
// As in C++, only != is true of NaN.
WEIR_LANES_OPERATOR(==)
WEIR_LANES_OPERATOR(!=)
WEIR_LANES_OPERATOR(<)
WEIR_LANES_OPERATOR(<=)
WEIR_LANES_OPERATOR(>)
WEIR_LANES_OPERATOR(>=)
#undef WEIR_LANES_OPERATOR

Lanes operator-(Lanes x);
Lanes operator~(Lanes x);

Lanes Select(Lanes condition, Lanes if_true, Lanes if_false);
Lanes Select(Lanes condition, double if_true, Lanes if_false);
Lanes IsNan(Lanes x);
Lanes Abs(Lanes x);
Lanes CopySign(Lanes magnitude, Lanes sign);

// Bounds in one instruction. A NaN in `x` stays; the bound must not be NaN.
Lanes AtLeast(Lanes x, Lanes bound);
Lanes AtMost(Lanes x, Lanes bound);
Lanes Clamp(Lanes x, double low, double high);

// x * y + z, fused if the target can.
Lanes MulAdd(Lanes x, Lanes y, Lanes z);
Lanes MulAdd(Lanes x, double y, Lanes z);
Lanes MulAdd(Lanes x, double y, double z);

// coefficients[0] + coefficients[1] * x + ...
Lanes Polynomial(Lanes x, std::span<const double> coefficients);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_LANES_H_
