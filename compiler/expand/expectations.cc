// Turns a check op into a run-time check, so that it judges what the compiled program computes.

#include <cstdint>

#include "compiler/dialect/stablehlo/expectation.h"
#include "compiler/expand/bit_patterns.h"
#include "compiler/expand/decompositions.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;
using stablehlo::Expectation;

Array BothNan(Array a, Array b) { return hlo::IsNan(a) & hlo::IsNan(b); }

Array UlpsBetween(Array a, Array b) {
  const uint64_t size_mask = (uint64_t{1} << (BitWidth(a.dtype()) - 1)) - 1;
  const Array size_a = hlo::Convert(ToBits(a), DType::kUInt64) & size_mask;
  const Array size_b = hlo::Convert(ToBits(b), DType::kUInt64) & size_mask;
  const Array apart =
      hlo::Select(SignBit(a) == SignBit(b),
                  hlo::Maximum(size_a, size_b) - hlo::Minimum(size_a, size_b), size_a + size_b);
  const Array finite = hlo::Select(hlo::IsFinite(a) & hlo::IsFinite(b), apart, UINT64_MAX);
  return hlo::Select((ToBits(a) == ToBits(b)) | BothNan(a, b), 0, finite);
}

Array IsWithin(Array a, Array b, double tolerance) {
  const Array difference = hlo::Convert(a, DType::kFloat64) - hlo::Convert(b, DType::kFloat64);
  return (a == b) | BothNan(a, b) | (hlo::Abs(difference) <= tolerance);
}

void Check(const Expectation& expectation, Array actual, Array expected) {
  if (expectation.kind == Expectation::Kind::kEqual || !IsFloat(ComponentType(actual.dtype()))) {
    hlo::Check(actual == expected, "an element is not the expected one");
    return;
  }
  const bool is_complex = IsComplex(actual.dtype());
  const auto parts_of = [&](Array x) {
    return is_complex ? hlo::Stack({hlo::Real(x), hlo::Imag(x)}, 0) : x;
  };
  if (expectation.kind == Expectation::Kind::kAlmostEqual) {
    hlo::Check(IsWithin(parts_of(actual), parts_of(expected), expectation.tolerance),
               StrCat("an element is more than ", expectation.tolerance, " from the expected one"));
    return;
  }
  Array ulps = UlpsBetween(parts_of(actual), parts_of(expected));
  ulps = is_complex ? hlo::ReduceMax(ulps, {0}) : ulps;
  hlo::Check((ulps >= expectation.min_ulps) & (ulps <= expectation.max_ulps),
             StrCat("an element is not within ", expectation.min_ulps, " to ", expectation.max_ulps,
                    " ULPs of the expected one"));
}

}  // namespace

Arrays decompose::Expectation(Original& op) {
  const stablehlo::Expectation expectation = stablehlo::ExpectationOf(op).value();
  const Array expected = expectation.expected
                             ? op.emitter.ConstantFrom(expectation.expected, TypeOf(op.input()))
                             : op.input(1);
  Require(op.input().shape() == expected.shape(), "the value is ", op.input().ToString(), ", not ",
          expected.ToString());
  Check(expectation, op.input(), expected);
  return Arrays(op.results.size(), op.emitter.Scalar(DType::kBool, 1));
}

}  // namespace weir::expand
