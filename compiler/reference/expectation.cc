// Compares a value with what a program expects it to be.

#include <cmath>
#include <optional>
#include <string>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using stablehlo::Expectation;

uint64_t UlpsBetween(double a, double b, DType dtype) {
  if (a == b || (std::isnan(a) && std::isnan(b))) {
    return 0;
  }
  if (!std::isfinite(a) || !std::isfinite(b)) {
    return UINT64_MAX;
  }
  return static_cast<uint64_t>(Ordinal(std::max(a, b), dtype)) - Ordinal(std::min(a, b), dtype);
}

uint64_t UlpsBetween(Complex a, Complex b, DType dtype) {
  return std::max(UlpsBetween(a.real(), b.real(), ComponentType(dtype)),
                  UlpsBetween(a.imag(), b.imag(), ComponentType(dtype)));
}

bool IsWithin(double a, double b, double tolerance) {
  return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= tolerance;
}

bool Meets(const Expectation& expectation, Number actual, Number expected, DType dtype) {
  if (!IsFloat(ComponentType(dtype))) {
    return actual.bits() == expected.bits();
  }
  const Complex a = actual.complex();
  const Complex b = expected.complex();
  if (expectation.kind == Expectation::Kind::kEqual) {
    return a == b;
  }
  if (expectation.kind == Expectation::Kind::kAlmostEqual) {
    return IsWithin(a.real(), b.real(), expectation.tolerance) &&
           IsWithin(a.imag(), b.imag(), expectation.tolerance);
  }
  const uint64_t ulps = UlpsBetween(a, b, dtype);
  return ulps >= expectation.min_ulps && ulps <= expectation.max_ulps;
}

std::string Describe(Number number, DType dtype) {
  std::string text;
  llvm::raw_string_ostream out(text);
  const char* format = ComponentType(dtype) == DType::kFloat64 ? "%.17g" : "%.9g";
  switch (FamilyOf(dtype)) {
    case Family::kReal:
      out << llvm::format(format, number.real());
      return text;
    case Family::kComplex:
      out << "(" << llvm::format(format, number.real()) << ", "
          << llvm::format(format, number.complex().imag()) << ")";
      return text;
    case Family::kSigned:
      return std::to_string(number.integer());
    default:
      return std::to_string(number.bits());
  }
}

}  // namespace

std::optional<std::string> kernels::FindMismatch(const Expectation& expectation,
                                                 const Tensor& actual, const Tensor& expected) {
  const DType dtype = actual.dtype();
  if (actual.shape() != expected.shape()) {
    return StrCat("the value is ", actual, ", not ", expected);
  }
  Cursor cursor(Box::Of(actual.shape()));
  for (int64_t i = 0; i < actual.size(); ++i, cursor.Next()) {
    const Number is = Load(actual, i);
    const Number should_be = Load(expected, i);
    if (Meets(expectation, is, should_be, dtype)) {
      continue;
    }
    std::string text = StrCat("element ", cursor.index(), " is ", Describe(is, dtype), ", not ",
                              Describe(should_be, dtype));
    if (expectation.kind == Expectation::Kind::kClose && IsFloat(ComponentType(dtype))) {
      text += StrCat(" (", UlpsBetween(is.complex(), should_be.complex(), dtype), " ULPs)");
    }
    return text;
  }
  return std::nullopt;
}

}  // namespace weir::reference
