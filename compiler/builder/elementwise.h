// Ops that work element by element, with stablehlo's semantics.
//
// Operands broadcast as in NumPy. At least one must be an Array, and all Arrays must have one
// dtype: nothing is promoted. A number with a fraction cannot meet an integer array.

#ifndef WEIR_COMPILER_BUILDER_ELEMENTWISE_H_
#define WEIR_COMPILER_BUILDER_ELEMENTWISE_H_

#include <cstdint>

#include "compiler/builder/array.h"
#include "runtime/core/dtype.h"

namespace weir::hlo {

// Any dtype but bool. The Abs of a complex array is real.
Array Abs(Array x);
Array Neg(Array x);
Array Sign(Array x);

// Floating or complex.
Array Cbrt(Array x);
Array Cos(Array x);
Array Exp(Array x);
Array Expm1(Array x);
Array Log(Array x);
Array Log1p(Array x);
Array Logistic(Array x);
Array Rsqrt(Array x);
Array Sin(Array x);
Array Sqrt(Array x);
Array Tan(Array x);
Array Tanh(Array x);

// Floating.
Array Ceil(Array x);
Array Floor(Array x);
Array RoundHalfEven(Array x);
Array RoundHalfAway(Array x);
Array IsFinite(Array x);
Array IsInf(Array x);
Array IsNan(Array x);
Array ReducePrecision(Array x, int64_t exponent_bits, int64_t mantissa_bits);

// Bitwise on integers, logical on bool.
Array Not(Array x);
Array And(const Operand& a, const Operand& b);
Array Or(const Operand& a, const Operand& b);
Array Xor(const Operand& a, const Operand& b);

// Integers. A shift by the width or more gives 0, or the sign for the arithmetic one.
Array PopulationCount(Array x);
Array CountLeadingZeros(Array x);
Array ShiftLeft(const Operand& a, const Operand& b);
Array ShiftRightLogical(const Operand& a, const Operand& b);
Array ShiftRightArithmetic(const Operand& a, const Operand& b);

// Integer Div and Rem round towards zero and never trap. Maximum and Minimum propagate NaN.
Array Add(const Operand& a, const Operand& b);
Array Sub(const Operand& a, const Operand& b);
Array Mul(const Operand& a, const Operand& b);
Array Div(const Operand& a, const Operand& b);
Array Rem(const Operand& a, const Operand& b);
Array Pow(const Operand& a, const Operand& b);
Array Atan2(const Operand& y, const Operand& x);
Array Maximum(const Operand& a, const Operand& b);
Array Minimum(const Operand& a, const Operand& b);
Array Clamp(const Operand& low, const Operand& x, const Operand& high);

enum class Comparison : uint8_t { kEq, kNe, kLt, kLe, kGt, kGe };
Array Compare(Comparison comparison, const Operand& a, const Operand& b);

// Orders floats as -NaN < -inf < -0 < +0 < inf < NaN. The same as Compare for other dtypes.
Array CompareTotalOrder(Comparison comparison, const Operand& a, const Operand& b);

// At least one of `on_true` and `on_false` must be an Array.
Array Select(Array condition, const Operand& on_true, const Operand& on_false);

// Real, Imag and Conj also take real arrays.
Array Complex(const Operand& real, const Operand& imag);
Array Real(Array x);
Array Imag(Array x);
Array Conj(Array x);

// To bool means "is not zero". From complex to real drops the imaginary part.
Array Convert(Array x, DType dtype);

// Reads the bits as another dtype. A narrower one adds a last axis; a wider one consumes it.
Array Bitcast(Array x, DType dtype);

Array operator-(Array x);
Array operator~(Array x);
Array operator!(Array x);
Array operator+(const Operand& a, const Operand& b);
Array operator-(const Operand& a, const Operand& b);
Array operator*(const Operand& a, const Operand& b);
Array operator/(const Operand& a, const Operand& b);
Array operator%(const Operand& a, const Operand& b);
Array operator&(const Operand& a, const Operand& b);
Array operator|(const Operand& a, const Operand& b);
Array operator^(const Operand& a, const Operand& b);
Array operator<<(const Operand& a, const Operand& b);
Array operator>>(const Operand& a, const Operand& b);  // Arithmetic if signed, else logical.
Array operator==(const Operand& a, const Operand& b);
Array operator!=(const Operand& a, const Operand& b);
Array operator<(const Operand& a, const Operand& b);
Array operator<=(const Operand& a, const Operand& b);
Array operator>(const Operand& a, const Operand& b);
Array operator>=(const Operand& a, const Operand& b);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_ELEMENTWISE_H_
