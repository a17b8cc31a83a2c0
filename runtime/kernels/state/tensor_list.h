// A sequence of tensors: the value of a TensorList, and the contents of a TensorArray.

#ifndef WEIR_RUNTIME_KERNELS_STATE_TENSOR_LIST_H_
#define WEIR_RUNTIME_KERNELS_STATE_TENSOR_LIST_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {

// A list is a value: one that another handle can reach is never changed. Faults throw Failure.
class TensorList : public Object {
 public:
  static constexpr std::string_view kKind = "a TensorList";
  static constexpr int64_t kUnlimited = -1;

  TensorList(DType dtype, PartialShape element_shape, int64_t most_elements = kUnlimited)
      : dtype_(dtype), element_shape_(std::move(element_shape)), most_elements_(most_elements) {}

  DType dtype() const { return dtype_; }
  const PartialShape& element_shape() const { return element_shape_; }
  int64_t size() const { return static_cast<int64_t>(items_.size()); }

  // An item that was never set is not valid(), and reads as zeros.
  const std::vector<Tensor>& items() const { return items_; }

  void RequireDType(DType dtype) const;
  void RefineElementShape(const PartialShape& shape);
  void Resize(int64_t size);
  void Set(int64_t index, Tensor item);
  void Unset(int64_t index);
  void PushBack(Tensor item);

  // Sets item indices[i] to row i of `rows`, and grows to hold them.
  void Scatter(std::span<const int64_t> indices, const Tensor& rows);

  // Sets item i to the next lengths[i] rows of `rows`, and grows to hold them.
  void Split(std::span<const int64_t> lengths, const Tensor& rows);

  // In these, `hint` is what the reader knows of the items' shape.
  Tensor Get(int64_t index, const PartialShape& hint) const;
  Tensor Gather(std::span<const int64_t> indices, const PartialShape& hint) const;

  // The items joined along their first axis, and each one's length. `unset_lengths` may give the
  // lengths of items that were never set.
  std::pair<Tensor, Tensor> Concat(const PartialShape& hint,
                                   std::span<const int64_t> unset_lengths) const;

 private:
  // The shape that the hint, the list and its items settle between them.
  Dims SettledShape(const PartialShape& hint) const;

  DType dtype_;
  PartialShape element_shape_;
  int64_t most_elements_;
  std::vector<Tensor> items_;
};

// The partial shape that an integer vector spells, or a scalar -1 for an unknown rank.
PartialShape ToPartialShape(const Tensor& shape);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_TENSOR_LIST_H_
