// One element of any dtype, held in the widest type of its family.

#ifndef WEIR_COMPILER_REFERENCE_NUMBER_H_
#define WEIR_COMPILER_REFERENCE_NUMBER_H_

#include <bit>
#include <compare>
#include <complex>
#include <cstdint>
#include <span>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::reference {

using Complex = std::complex<double>;

enum class Family : uint8_t { kBool, kSigned, kUnsigned, kReal, kComplex };
Family FamilyOf(DType dtype);

// It does not know its family. A real number is also a complex one, and a bool is 0 or 1.
class Number {
 public:
  Number() = default;

  static Number OfBits(uint64_t bits) { return {bits, 0}; }
  static Number OfBool(bool value) { return {value ? 1U : 0U, 0}; }
  static Number OfInteger(int64_t value) { return {static_cast<uint64_t>(value), 0}; }
  static Number OfReal(double value) { return {std::bit_cast<uint64_t>(value), 0}; }
  static Number OfComplex(Complex value) {
    return {std::bit_cast<uint64_t>(value.real()), value.imag()};
  }

  uint64_t bits() const { return bits_; }
  int64_t integer() const { return static_cast<int64_t>(bits_); }
  double real() const { return std::bit_cast<double>(bits_); }
  Complex complex() const { return {real(), imaginary_}; }

 private:
  Number(uint64_t bits, double imaginary) : bits_(bits), imaginary_(imaginary) {}

  uint64_t bits_ = 0;
  double imaginary_ = 0;
};

// Sums of floats are taken in runs of this many terms. Within a run each step rounds, as a plain
// reading of the specification does; the runs are added up in double, so that the error does not
// grow with the length.
inline constexpr int64_t kTermsPerRun = 32;

// Consecutive elements from `first` on. Storing rounds a float and wraps an integer.
void Load(const Tensor& tensor, int64_t first, std::span<Number> numbers);
void Store(std::span<const Number> numbers, Tensor& tensor, int64_t first);

Number Load(const Tensor& tensor, int64_t index);
void Store(Number number, Tensor& tensor, int64_t index);

// What loading as `to` gives after storing as `from`. The bytes are little-endian, and
// missing ones are zero.
Number Reinterpret(Number number, DType from, DType to);
inline Number Round(Number number, DType dtype) { return Reinterpret(number, dtype, dtype); }

// How many floats of `dtype` lie from zero to `value`, with its sign.
int64_t Ordinal(double value, DType dtype);

// Orders numbers that are not complex. Among floats, -NaN < -inf and -0 < 0 and inf < NaN.
std::strong_ordering TotalOrder(Number a, Number b, Family family);

// As stablehlo.convert, up to the rounding that storing does. A float that is out of an integer's
// range saturates, and NaN becomes 0.
Number Convert(Number number, Family from, DType to);
Tensor Convert(const Tensor& tensor, DType dtype);

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_NUMBER_H_
