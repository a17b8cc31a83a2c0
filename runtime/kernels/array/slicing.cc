#include "runtime/kernels/array/slicing.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "runtime/core/attributes.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

struct Masks {
  explicit Masks(const Attributes& attributes)
      : begin(attributes.Get<int64_t>("begin_mask")),
        end(attributes.Get<int64_t>("end_mask")),
        ellipsis(attributes.Get<int64_t>("ellipsis_mask")),
        new_axis(attributes.Get<int64_t>("new_axis_mask")),
        shrink(attributes.Get<int64_t>("shrink_axis_mask")) {}

  static constexpr int64_t kBits = 32;
  static bool Has(int64_t mask, int64_t entry) { return (mask >> entry & 1) != 0; }

  int64_t begin;
  int64_t end;
  int64_t ellipsis;
  int64_t new_axis;
  int64_t shrink;
};

// A part of a tensor, built up one axis at a time.
class Window {
 public:
  explicit Window(const Tensor& whole) : whole_(whole), strides_(RowMajorStrides(whole.shape())) {}

  const Dims& shape() const { return shape_; }
  const Layout& layout() const { return layout_; }
  int axes_left() const { return whole_.rank() - axis_; }
  int64_t next_dim() const {
    Require(axes_left() > 0, "there are too many indices for ", whole_);
    return whole_.dim(axis_);
  }

  void Range(int64_t begin, int64_t count, int64_t step) {
    shape_.push_back(count);
    layout_.strides.push_back(count > 1 ? step * strides_[axis_] : 0);
    Index(begin);
  }
  void Index(int64_t index) { layout_.offset += index * strides_[axis_++]; }
  void Whole() { Range(0, next_dim(), 1); }
  void NewAxis() {
    shape_.push_back(1);
    layout_.strides.push_back(0);
  }

 private:
  const Tensor& whole_;
  Dims strides_;
  int axis_ = 0;
  Dims shape_;
  Layout layout_;
};

// Adds Python's slice begin:end:step of the next axis.
void AddRange(Window& window, std::optional<int64_t> begin, std::optional<int64_t> end,
              int64_t step) {
  const int64_t dim = window.next_dim();
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = lowest + dim;
  const auto clamp = [&](int64_t i) { return std::clamp(i < 0 ? i + dim : i, lowest, highest); };
  const int64_t first = begin ? clamp(*begin) : step > 0 ? lowest : highest;
  const int64_t limit = end ? clamp(*end) : step > 0 ? highest : lowest;
  const int64_t span = limit - first;
  const bool empty = span == 0 || (span > 0) != (step > 0);
  window.Range(first, empty ? 0 : span / step + (span % step != 0 ? 1 : 0), step);
}

// The number of axes that entries after an ellipsis index.
int64_t AxesAfter(int64_t ellipsis, int64_t entries, const Masks& masks) {
  int64_t axes = 0;
  for (int64_t i = ellipsis + 1; i < entries; ++i) {
    Require(!Masks::Has(masks.ellipsis, i), "a slice may have only one ellipsis");
    if (!Masks::Has(masks.new_axis, i)) ++axes;
  }
  return axes;
}

// The window that the first four inputs of a strided-slice op describe.
Window StridedWindow(const KernelContext& context, const Masks& masks) {
  const Indices begin(RequireRank(context.input(1), 1, "begin"));
  const Indices end(RequireRank(context.input(2), 1, "end"));
  const Indices steps(RequireRank(context.input(3), 1, "strides"));
  Require(begin.size() == end.size() && end.size() == steps.size() && end.size() < Masks::kBits,
          "'begin', 'end' and 'strides' must have one length, below ", Masks::kBits);

  Window window(context.input(0));
  for (int64_t i = 0; i < begin.size(); ++i) {
    if (Masks::Has(masks.ellipsis, i)) {
      const int64_t after = AxesAfter(i, begin.size(), masks);
      while (window.axes_left() > after) window.Whole();
    } else if (Masks::Has(masks.new_axis, i)) {
      window.NewAxis();
    } else if (Masks::Has(masks.shrink, i)) {
      Require(steps[i] > 0, "a single index needs a positive stride");
      const int64_t dim = window.next_dim();
      Require(begin[i] >= -dim && begin[i] < dim, "index ", begin[i], " is not in [", -dim, ", ",
              dim, ")");
      window.Index(begin[i] < 0 ? begin[i] + dim : begin[i]);
    } else {
      Require(steps[i] != 0, "a stride is zero");
      AddRange(window, Masks::Has(masks.begin, i) ? std::nullopt : std::optional(begin[i]),
               Masks::Has(masks.end, i) ? std::nullopt : std::optional(end[i]), steps[i]);
    }
  }
  while (window.axes_left() > 0) window.Whole();
  return window;
}

void Slice(KernelContext& context) {
  const Tensor& x = context.input(0);
  const Indices begin(context.input(1));
  const Indices sizes(context.input(2));
  Require(begin.size() == x.rank() && sizes.size() == x.rank(),
          "'begin' and 'size' must have an element for each axis of ", x);
  Window window(x);
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t room = x.dim(axis) - RequireIndex(begin[axis], x.dim(axis) + 1, "'begin'");
    const int64_t size = sizes[axis] == -1 ? room : RequireIndex(sizes[axis], room + 1, "'size'");
    window.Range(begin[axis], size, 1);
  }
  context.SetOutput(0, Strided(x, window.layout(), window.shape()));
}

void Pad(KernelContext& context) {
  const Tensor& x = context.input(0);
  Require(context.input(1).shape() == Dims{x.rank(), 2}, "'paddings' must have shape [", x.rank(),
          ",2], but is ", context.input(1));
  const Indices paddings(context.input(1));
  for (const int64_t padding : paddings) Require(padding >= 0, "a padding is negative: ", padding);
  Dims shape = x.shape();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = CheckedAdd(shape[axis], CheckedAdd(paddings[2 * axis], paddings[2 * axis + 1]));
  }

  Tensor padded = context.num_inputs() > 2
                      ? Filled(RequireRank(context.input(2), 0, "constant_values"), shape)
                      : Tensor(x.dtype(), shape);
  Layout inside = {0, RowMajorStrides(shape)};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    inside.offset += paddings[2 * axis] * inside.strides[axis];
  }
  CopyStrided(padded, inside, x, {0, RowMajorStrides(x.shape())}, x.shape());
  context.SetOutput(0, std::move(padded));
}

// A window that is one run of `x` shares its elements.
Tensor SharedOrStrided(const Tensor& x, const Layout& layout, const Dims& shape) {
  const int64_t count = ElementCount(shape);
  const Dims dense = RowMajorStrides(shape);
  bool is_run = count > 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    is_run = is_run && (shape[axis] == 1 || layout.strides[axis] == dense[axis]);
  }
  if (!is_run) return Strided(x, layout, shape);
  return x.Reshaped({x.size()}).Rows(layout.offset, layout.offset + count).Reshaped(shape);
}

}  // namespace

Kernel MakeSlice(const KernelNode& /*node*/) { return Slice; }
Kernel MakePad(const KernelNode& /*node*/) { return Pad; }

Kernel MakeStridedSlice(const KernelNode& node) {
  return [masks = Masks(node.attributes)](KernelContext& context) {
    const Window window = StridedWindow(context, masks);
    context.SetOutput(0, SharedOrStrided(context.input(0), window.layout(), window.shape()));
  };
}

Kernel MakeTensorStridedSliceUpdate(const KernelNode& node) {
  return [masks = Masks(node.attributes)](KernelContext& context) {
    const Window window = StridedWindow(context, masks);
    const Dims& shape = window.shape();
    Tensor updated = context.input(0).Clone();
    CopyStrided(updated, window.layout(), Broadcast(context.input(4), shape),
                {0, RowMajorStrides(shape)}, shape);
    context.SetOutput(0, std::move(updated));
  };
}

}  // namespace weir::kernels
