#include "compiler/builder/shape.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>

#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

// Tries the cases that need no guard first, then the one that holds for most sizes.
std::optional<Dim> BroadcastDims(const Dim& a, const Dim& b) {
  if (KnownEqual(a, 1)) {
    return b;
  }
  if (KnownEqual(b, 1)) {
    return a;
  }
  if (a == b) {
    return b.is_constant() ? b : a;
  }
  if (a == 1) {
    return b;
  }
  if (b == 1) {
    return a;
  }
  return std::nullopt;
}

}  // namespace

Shape Shape::Filled(int64_t rank, const Dim& dim) {
  Require(rank >= 0, "a rank cannot be ", rank);
  return std::vector<Dim>(rank, dim);
}

const Dim& Shape::operator[](int64_t axis) const { return dims_[CanonicalAxis(axis, rank())]; }

Dim& Shape::operator[](int64_t axis) { return dims_[CanonicalAxis(axis, rank())]; }

Dim Shape::elements() const {
  if (std::ranges::any_of(dims_, [](const Dim& dim) { return KnownEqual(dim, 0); })) {
    return 0;
  }
  return std::accumulate(begin(), end(), Dim(1), [](const Dim& a, const Dim& b) { return a * b; });
}

bool Shape::is_static() const { return std::ranges::all_of(dims_, &Dim::is_constant); }

Ints Shape::values() const {
  Ints values;
  for (const Dim& dim : dims_) {
    values.push_back(dim.value());
  }
  return values;
}

Shape Shape::Slice(int64_t begin, int64_t end) const {
  const int64_t first = begin < 0 ? begin + rank() : begin;
  const int64_t last = end < 0 ? end + rank() : end;
  if (first < 0 || first > last || last > rank()) {
    Fail("shape ", ToString(), " has too few dimensions");
  }
  return std::vector<Dim>(dims_.begin() + first, dims_.begin() + last);
}

Shape Shape::With(int64_t axis, Dim dim) const {
  Shape result = *this;
  result[axis] = std::move(dim);
  return result;
}

Shape Shape::Inserted(int64_t axis, Dim dim) const {
  Shape result = *this;
  result.dims_.insert(result.dims_.begin() + CanonicalAxis(axis, rank() + 1), std::move(dim));
  return result;
}

Shape Shape::Without(int64_t axis) const {
  Shape result = *this;
  result.dims_.erase(result.dims_.begin() + CanonicalAxis(axis, rank()));
  return result;
}

Shape Shape::Pick(const Ints& axes) const {
  Shape result;
  for (const int64_t axis : axes) {
    result.push_back((*this)[axis]);
  }
  return result;
}

std::string Shape::ToString() const {
  std::string text = "[";
  for (const Dim& dim : dims_) {
    text += text.size() > 1 ? "," : "";
    text += dim.ToString();
  }
  return text + "]";
}

Shape Join(const Shape& a, const Shape& b) {
  Shape result = a;
  for (const Dim& dim : b) {
    result.push_back(dim);
  }
  return result;
}

bool operator==(const Shape& a, const Shape& b) {
  return a.rank() == b.rank() && std::equal(a.begin(), a.end(), b.begin());
}

bool KnownEqual(const Shape& a, const Shape& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Dim& x, const Dim& y) { return KnownEqual(x, y); });
}

Shape BroadcastShapes(const Shape& a, const Shape& b) {
  Shape result = a.rank() >= b.rank() ? a : b;
  for (int64_t axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
    const std::optional<Dim> dim = BroadcastDims(a[axis], b[axis]);
    if (!dim) {
      Fail("incompatible shapes: ", a, " and ", b);
    }
    result[axis] = *dim;
  }
  return result;
}

int64_t CanonicalAxis(int64_t axis, int64_t rank) {
  Require(axis >= -rank && axis < rank, "axis ", axis, " is not in [", -rank, ", ", rank, ")");
  return axis < 0 ? axis + rank : axis;
}

Ints AxisRange(int64_t begin, int64_t end) {
  Ints axes(std::max<int64_t>(end - begin, 0));
  std::iota(axes.begin(), axes.end(), begin);
  return axes;
}

Ints JoinAxes(Ints a, const Ints& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Ints OtherAxes(const Ints& axes, int64_t rank) {
  Ints others = AxisRange(0, rank);
  std::erase_if(others, [&](int64_t axis) { return std::ranges::find(axes, axis) != axes.end(); });
  return others;
}

}  // namespace weir::hlo
