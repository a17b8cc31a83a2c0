// TensorFlow's sparse tensor: a list of entries, which travels as three tensors.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_TENSOR_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_TENSOR_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"

namespace weir::kernels {

struct SparseTensor {
  // Throws Failure unless the three agree in their sizes. The indices may still be anything.
  SparseTensor(const Tensor& indices, const Tensor& values, const Tensor& shape);
  SparseTensor(const Tensor& indices, const Tensor& values, Dims shape);

  // From three consecutive inputs.
  SparseTensor(const KernelContext& context, size_t first);

  int64_t size() const { return values.size(); }
  int rank() const { return static_cast<int>(shape.size()); }
  std::span<const int64_t> index(int64_t entry) const {
    return indices.values<int64_t>().subspan(entry * rank(), rank());
  }

  // Each entry's coordinate on one axis, or a matrix of those on several.
  std::vector<int64_t> Coordinates(int axis) const;
  Tensor Coordinates(std::span<const int64_t> axes) const;

  // Each entry's place in a dense tensor of `shape`. Throws Failure if one is outside it.
  std::vector<int64_t> Offsets() const;

  void RequireInside() const;

  // Throws Failure unless the entries are distinct and in row-major order.
  void RequireOrdered() const;

  // The given entries.
  SparseTensor Take(std::span<const int64_t> entries) const;
  SparseTensor Reordered() const;

  // Sets three outputs, `step` apart.
  void SetOutputs(KernelContext& context, size_t first = 0, size_t step = 1) const;

  Tensor indices;  // int64[size, rank]
  Tensor values;   // [size]
  Dims shape;
};

// The distinct rows of an int64 matrix, numbered in lexicographic order.
struct Groups {
  explicit Groups(const Tensor& matrix);

  int64_t size() const { return static_cast<int64_t>(first_rows.size()); }

  // All rows, sorted; equal ones keep their order.
  std::vector<int64_t> order;
  std::vector<int64_t> of_row;
  std::vector<int64_t> first_rows;
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_TENSOR_H_
