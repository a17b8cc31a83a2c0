// Boxes of elements within tensors, and the rearrangements that are copies between them.

#ifndef WEIR_COMPILER_REFERENCE_STRIDED_H_
#define WEIR_COMPILER_REFERENCE_STRIDED_H_

#include <cstdint>
#include <span>

#include "runtime/core/tensor.h"

namespace weir::reference {

using Axes = std::span<const int64_t>;

// `values` at `axes`, in that order.
Dims Pick(Axes values, Axes axes);
Dims Join(Dims first, Axes second);
// The axes below `rank` that are not in `axes`, in ascending order.
Dims OtherAxes(int64_t rank, Axes axes);

// The element at index i is number offset + sum(i * strides) of its tensor.
struct Box {
  // All of a tensor of this shape.
  static Box Of(const Dims& shape);

  // Keeps `size` elements along `axis`, `step` apart, from `start` on.
  void Narrow(int64_t axis, int64_t start, int64_t size, int64_t step = 1);
  // Only the given axes, in that order; the others stay at index 0.
  Box Along(Axes axes) const;

  Dims shape;
  Dims strides;
  int64_t offset = 0;
};

// Visits a box in row-major order. After its last element it is back at the first.
class Cursor {
 public:
  explicit Cursor(Box box);

  int64_t count() const { return count_; }
  int64_t offset() const { return box_.offset; }
  const Dims& index() const { return index_; }

  void Next() {
    for (auto axis = static_cast<int64_t>(index_.size()) - 1; axis >= 0; --axis) {
      box_.offset += box_.strides[axis];
      if (++index_[axis] < box_.shape[axis]) {
        return;
      }
      box_.offset -= index_[axis] * box_.strides[axis];
      index_[axis] = 0;
    }
  }

 private:
  Box box_;
  Dims index_;
  int64_t count_;
};

// Copies between boxes of one shape, again and again at different offsets.
class Copier {
 public:
  Copier(const Box& from, const Box& to);

  // The offsets are added to those of the boxes.
  void operator()(const Tensor& source, int64_t from, Tensor& target, int64_t to);

 private:
  struct Plan;
  explicit Copier(Plan plan);

  Cursor from_rows_;
  Cursor to_rows_;
  int64_t row_size_;
  int64_t from_step_;
  int64_t to_step_;
};

// The elements of `box`, as a tensor of its shape.
Tensor Extract(const Tensor& tensor, const Box& box);
// Writes all of `source`, in row-major order, into `box` of `target`.
void Insert(const Tensor& source, Tensor& target, const Box& box);

Tensor Fill(const Dims& shape, const Tensor& scalar);
Tensor Transpose(const Tensor& tensor, Axes permutation);
Tensor Pad(const Tensor& tensor, const Tensor& value, Axes low, Axes high, Axes interior);

// `tensor` itself if nobody else can see its elements, else a copy.
Tensor Writable(Tensor tensor);

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_STRIDED_H_
