#include "runtime/kernels/text/join.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/memory.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/core/text.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/row_splits.h"

namespace weir::kernels {
namespace {

Tensor JoinElementwise(std::span<const Tensor> parts, std::string_view separator, bool broadcasts) {
  Dims shape;
  for (const Tensor& part : parts) {
    Require(broadcasts || shape.empty() || part.rank() == 0 || part.shape() == shape,
            "the inputs must be scalars or have one shape, but there are ", shape, " and ", part);
    shape = BroadcastDims(shape, part.shape());
  }

  Tensor result(DType::kString, shape);
  const std::span<std::string> joined = result.mutable_values<std::string>();
  std::string_view before;
  for (const Tensor& part : parts) {
    const Tensor spread = part.size() == 1 ? part : Broadcast(part, shape);
    const std::span<const std::string> texts = spread.values<std::string>();
    for (size_t i = 0; i < joined.size(); ++i) {
      joined[i].append(before).append(texts[texts.size() == 1 ? 0 : i]);
    }
    before = separator;
  }
  return result;
}

Tensor ReduceJoin(const Tensor& x, const Indices& axes, bool keep_dims,
                  std::string_view separator) {
  // The axis that is listed first is joined first, so it goes last.
  Dims reduced;
  for (const int64_t axis : axes) reduced.insert(reduced.begin(), NormalizeAxis(axis, x.rank()));
  Dims order;
  Dims shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const auto mentions = std::count(reduced.begin(), reduced.end(), axis);
    Require(mentions <= 1, "axis ", axis, " is listed twice");
    if (mentions == 0) order.push_back(axis);
    if (mentions == 0 || keep_dims) shape.push_back(mentions == 0 ? x.dim(axis) : 1);
  }

  const Tensor rows = Transposed(x, Joined(order, reduced));
  const int64_t row_size = RowSize(rows, order.size());
  Tensor result(DType::kString, shape);
  int64_t first = 0;
  for (std::string& joined : result.mutable_values<std::string>()) {
    joined = StrJoin(rows.values<std::string>().subspan(first, row_size), separator);
    first += row_size;
  }
  return result;
}

void UnsortedSegmentJoin(KernelContext& context, std::string_view separator) {
  const Tensor& x = context.input(0);
  const int rank = RequireMinRank(context.input(1), 1, "segment_ids").rank();
  const int64_t segments = ScalarInteger(context.input(2), "num_segments");
  Require(Leading(x.shape(), rank) == context.input(1).shape(), "the shape of ", x,
          " must start with that of ", context.input(1));

  Tensor result(DType::kString, Joined({segments}, Trailing(x.shape(), rank)));
  const std::span<std::string> joined = result.mutable_values<std::string>();
  const int64_t row_size = RowSize(result);
  const std::string* next = x.values<std::string>().data();
  for (const int64_t id : Indices(context.input(1))) {
    RequireIndex(id, segments, "'segment_ids'");
    for (std::string& text : joined.subspan(id * row_size, row_size)) {
      // TensorFlow puts no separator after empty strings at the start.
      text.append(text.empty() ? "" : separator).append(*next++);
    }
  }
  context.SetOutput(0, std::move(result));
}

class NGrams {
 public:
  explicit NGrams(const Attributes& attributes)
      : separator_(attributes.Get<std::string>("separator")),
        left_pad_(attributes.Get<std::string>("left_pad")),
        right_pad_(attributes.Get<std::string>("right_pad")),
        widths_(attributes.Get<std::vector<int64_t>>("ngram_widths")),
        pad_width_(attributes.Get<int64_t>("pad_width")),
        keeps_short_(attributes.Get<bool>("preserve_short_sequences")) {
    constexpr int64_t kWidest = std::numeric_limits<int32_t>::max();
    for (const int64_t width : widths_) {
      Require(width > 0 && width <= kWidest, "an n-gram cannot have width ", width);
    }
    Require(pad_width_ <= kWidest, "'pad_width' is too large: ", pad_width_);
  }

  void operator()(KernelContext& context) const {
    const std::span<const std::string> words =
        RequireRank(context.input(0), 1, "data").values<std::string>();
    const Indices splits(context.input(1));
    if (splits.size() > 0) RequireRowSplits(splits.values(), std::ssize(words));

    std::vector<int64_t> ends = Integers(splits.size());
    for (int64_t row = 1; row < splits.size() && !words.empty(); ++row) {
      ends[row] = ends[row - 1];
      for (const Band& band : Bands(splits[row] - splits[row - 1]))
        ends[row] = CheckedAdd(ends[row], band.count);
    }
    Tensor grams(DType::kString, {ends.empty() ? 0 : ends.back()});
    std::string* next = grams.mutable_values<std::string>().data();
    for (int64_t row = 1; row < splits.size() && !words.empty(); ++row) {
      const auto sentence = words.subspan(splits[row - 1], splits[row] - splits[row - 1]);
      for (const Band& band : Bands(std::ssize(sentence))) {
        RequireAllocatable(CheckedMultiply(band.count, band.width));
        for (int64_t i = 0; i < band.count; ++i)
          Spell(sentence, i - band.padding, band.width, *next++);
      }
    }
    context.SetOutput(0, std::move(grams));
    context.SetOutput(
        1, Tensor::FromIntegers(context.input(1).dtype(), context.input(1).shape(), ends));
  }

 private:
  // The n-grams of one width in one sentence.
  struct Band {
    int64_t width;
    int64_t padding;
    int64_t count;
  };

  std::vector<Band> Bands(int64_t length) const {
    std::vector<Band> bands;
    for (const int64_t width : widths_) {
      const int64_t padding = pad_width_ < 0 ? width - 1 : std::min(pad_width_, width - 1);
      const int64_t count = length + 2 * padding - width + 1;
      if (count > 0) bands.push_back({width, padding, count});
    }
    if (bands.empty() && keeps_short_ && length > 0) {
      Require(pad_width_ >= 0, "'pad_width' must not be negative when there are no widths");
      bands.push_back({length + 2 * pad_width_, pad_width_, 1});
    }
    return bands;
  }

  void Spell(std::span<const std::string> sentence, int64_t first, int64_t width,
             std::string& gram) const {
    for (int64_t i = first; i < first + width; ++i) {
      if (i > first) gram += separator_;
      gram += i < 0 ? left_pad_ : i < std::ssize(sentence) ? sentence[i] : right_pad_;
    }
  }

  std::string separator_;
  std::string left_pad_;
  std::string right_pad_;
  std::vector<int64_t> widths_;
  int64_t pad_width_;
  bool keeps_short_;
};

}  // namespace

Kernel MakeStringJoin(const KernelNode& node) {
  const bool is_add = node.op != "StringJoin";
  const std::string separator = is_add ? "" : node.attributes.Get<std::string>("separator");
  return [is_add, separator](KernelContext& context) {
    context.SetOutput(0, JoinElementwise(context.inputs(), separator, /*broadcasts=*/is_add));
  };
}

Kernel MakeReduceJoin(const KernelNode& node) {
  return [keep_dims = node.attributes.Get<bool>("keep_dims"),
          separator = node.attributes.Get<std::string>("separator")](KernelContext& context) {
    context.SetOutput(
        0, ReduceJoin(context.input(0), Indices(context.input(1)), keep_dims, separator));
  };
}

Kernel MakeUnsortedSegmentJoin(const KernelNode& node) {
  return [separator = node.attributes.Get<std::string>("separator")](KernelContext& context) {
    UnsortedSegmentJoin(context, separator);
  };
}

Kernel MakeStringNGrams(const KernelNode& node) { return NGrams(node.attributes); }

}  // namespace weir::kernels
