// The dimensions of an array whose rank is known.

#ifndef WEIR_COMPILER_BUILDER_SHAPE_H_
#define WEIR_COMPILER_BUILDER_SHAPE_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "compiler/builder/dim.h"

namespace weir::hlo {

// Axis numbers, strides and other lists that are always plain numbers.
using Ints = std::vector<int64_t>;

// A list of Dims. It also serves for offsets and paddings, so it may hold negative numbers.
// Every index is checked, and a bad one throws Failure. A negative index counts from the end.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<Dim> dims) : dims_(dims) {}
  Shape(std::vector<Dim> dims) : dims_(std::move(dims)) {}  // NOLINT(google-explicit-constructor)
  // NOLINTNEXTLINE(google-explicit-constructor)
  Shape(const Ints& dims) : dims_(dims.begin(), dims.end()) {}

  // `rank` copies of `dim`.
  static Shape Filled(int64_t rank, const Dim& dim);

  int64_t rank() const { return static_cast<int64_t>(dims_.size()); }
  bool empty() const { return dims_.empty(); }
  const Dim& operator[](int64_t axis) const;
  Dim& operator[](int64_t axis);
  std::vector<Dim>::const_iterator begin() const { return dims_.begin(); }
  std::vector<Dim>::const_iterator end() const { return dims_.end(); }
  void push_back(Dim dim) { dims_.push_back(std::move(dim)); }

  // The product of the dimensions.
  Dim elements() const;

  // Whether every dimension is a plain number. Records no guard.
  bool is_static() const;

  // The dimensions as numbers. Specialises on each symbolic one.
  Ints values() const;

  // Axes [begin, end), [0, count) and [begin, rank). Negative bounds count from the end.
  Shape Slice(int64_t begin, int64_t end) const;
  Shape First(int64_t count) const { return Slice(0, count); }
  Shape From(int64_t begin) const { return Slice(begin, rank()); }

  // Copies with one change. `Inserted` takes an axis in [0, rank].
  Shape With(int64_t axis, Dim dim) const;
  Shape Inserted(int64_t axis, Dim dim) const;
  Shape Without(int64_t axis) const;

  // The dimensions at `axes`, in that order.
  Shape Pick(const Ints& axes) const;

  // "[2,3]", with the example's value for each symbolic dimension.
  std::string ToString() const;

 private:
  std::vector<Dim> dims_;
};

inline std::string ToString(const Shape& shape) { return shape.ToString(); }

// The dimensions of `a` followed by those of `b`.
Shape Join(const Shape& a, const Shape& b);

// Compares dimension by dimension, recording guards as Dim does.
bool operator==(const Shape& a, const Shape& b);

// Whether the shapes are equal for every value of the symbols. Records no guard.
bool KnownEqual(const Shape& a, const Shape& b);

// NumPy's broadcast of two shapes. Throws Failure if there is none.
Shape BroadcastShapes(const Shape& a, const Shape& b);

// Maps an axis in [-rank, rank) to [0, rank). Throws Failure for any other.
int64_t CanonicalAxis(int64_t axis, int64_t rank);

// begin, begin + 1, ..., end - 1.
Ints AxisRange(int64_t begin, int64_t end);

// The axes of `a` followed by those of `b`.
Ints JoinAxes(Ints a, const Ints& b);

// The axes in [0, rank) that are not in `axes`, in ascending order.
Ints OtherAxes(const Ints& axes, int64_t rank);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_SHAPE_H_
