#include "compiler/reference/difference.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace weir::reference {
namespace {

// With a complex number's parts side by side, and a quantised one's integer.
Tensor ComponentsOf(const Tensor& tensor) {
  const int64_t parts = IsComplex(tensor.dtype()) ? 2 : 1;
  return tensor.Reinterpreted(ComponentType(tensor.dtype()), {tensor.size() * parts});
}

template <typename Number, typename Agree>
std::optional<std::string> FirstMismatch(const Tensor& tensor, const std::vector<Number>& actual,
                                         const std::vector<Number>& expected, Agree agree) {
  const auto [ours, theirs] = std::ranges::mismatch(actual, expected, agree);
  if (ours == actual.end()) return std::nullopt;
  const int64_t element = (ours - actual.begin()) / (std::ssize(actual) / tensor.size());
  return StrCat("element ", element, " of ", tensor, " is ", *ours, ", not ", *theirs);
}

}  // namespace

std::optional<std::string> FindDifference(const Tensor& actual, const Tensor& expected,
                                          Tolerance tolerance) {
  if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
    return StrCat("it is ", actual, ", not ", expected);
  }
  const Tensor ours = ComponentsOf(actual);
  const Tensor theirs = ComponentsOf(expected);
  if (!IsFloat(theirs.dtype())) {
    return FirstMismatch(expected, ours.ToIntegers(), theirs.ToIntegers(), std::equal_to());
  }

  const std::vector<double> right = theirs.ToDoubles();
  double largest = 0;
  for (const double value : right) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  const double allowed = tolerance.absolute + (tolerance.relative * largest);
  return FirstMismatch(expected, ours.ToDoubles(), right, [&](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= allowed;
  });
}

}  // namespace weir::reference
