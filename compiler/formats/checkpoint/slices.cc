#include "compiler/formats/checkpoint/slices.h"

#include <algorithm>
#include <bit>
#include <sstream>
#include <utility>

namespace weir::formats {
namespace {

// The three appenders write TensorFlow's "ordered code", whose bytes sort as its values do.

void AppendOrderedCount(uint8_t count, std::string& key) {
  key += count == 0 ? std::string(1, '\0') : std::string{'\1', static_cast<char>(count)};
}

void AppendOrderedString(std::string_view text, std::string& key) {
  for (const char byte : text) {
    key += byte;
    if (byte == '\0' || byte == '\xff') key += static_cast<char>(~byte);
  }
  key += std::string_view("\0\1", 2);
}

// A number of n bytes is big-endian two's complement with its first n bits inverted.
void AppendOrderedInteger(int64_t value, std::string& key) {
  const int size = std::bit_width<uint64_t>(value < 0 ? ~value : value) / 7 + 1;
  const __int128_t prefix = ((__int128_t{1} << size) - 1) << (7 * size);
  const __int128_t encoded = value ^ prefix;
  for (int byte = size - 1; byte >= 0; --byte) key += static_cast<char>(encoded >> (8 * byte));
}

// `slice` with the length of every extent spelled out.
Slice Resolve(Slice slice, const Dims& shape) {
  Require(slice.size() == shape.size(), "a slice does not have the rank of shape ", shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    auto& [start, length] = slice[axis];
    if (length == SliceExtent::kWhole) length = shape[axis];
    Require(start >= 0 && length >= 0 && length <= shape[axis] - start,
            "a slice lies outside shape ", shape);
  }
  return slice;
}

Dims ShapeOf(const Slice& slice) {
  Dims shape;
  for (const SliceExtent& extent : slice) shape.push_back(extent.length);
  return shape;
}

Slice Intersect(Slice a, const Slice& b) {
  for (size_t axis = 0; axis < a.size(); ++axis) {
    const int64_t end = std::min(a[axis].start + a[axis].length, b[axis].start + b[axis].length);
    a[axis].start = std::max(a[axis].start, b[axis].start);
    a[axis].length = std::max<int64_t>(0, end - a[axis].start);
  }
  return a;
}

// Where element `position` of `inner` lies among the elements of `outer`.
int64_t Locate(int64_t position, const Slice& inner, const Slice& outer) {
  int64_t offset = 0;
  int64_t stride = 1;
  for (size_t axis = inner.size(); axis-- > 0;) {
    offset += (inner[axis].start - outer[axis].start + position % inner[axis].length) * stride;
    position /= inner[axis].length;
    stride *= outer[axis].length;
  }
  return offset;
}

void CopyOverlap(const Tensor& source, const Slice& from, Tensor& target, const Slice& to) {
  const Slice overlap = Intersect(from, to);
  const int64_t count = ElementCount(ShapeOf(overlap));
  const int64_t row = overlap.empty() ? 1 : overlap.back().length;
  for (int64_t at = 0; at < count; at += row) {
    target.CopyElements(Locate(at, overlap, to), source, Locate(at, overlap, from), row);
  }
}

}  // namespace

Slice ParseSlice(std::string_view text, const Dims& shape) {
  Slice slice(shape.size());
  if (text.empty()) return slice;

  std::istringstream stream{std::string(text)};
  for (const int64_t saved : shape) {
    int64_t wanted = -1;
    stream >> wanted;
    Require(wanted == saved, "it was saved with shape ", shape, ", not that of '", text, "'");
  }
  for (SliceExtent& extent : slice) {
    stream.ignore();  // A space before the first extent, and a colon before the others.
    if (stream.peek() == '-') {
      stream.ignore();
    } else {
      char comma = 0;
      stream >> extent.start >> comma >> extent.length;
    }
    Require(!stream.fail(), "the slice '", text, "' is malformed");
  }
  return slice;
}

std::string SliceKey(std::string_view name, const Slice& slice) {
  std::string key;
  AppendOrderedCount(0, key);
  AppendOrderedString(name, key);
  AppendOrderedCount(slice.size(), key);
  for (const SliceExtent& extent : slice) {
    AppendOrderedInteger(extent.start, key);
    AppendOrderedInteger(extent.length, key);
  }
  return key;
}

Tensor AssembleSlice(DType dtype, const Dims& shape, const Slice& wanted,
                     const std::vector<SavedSlice>& parts) {
  const Slice to = Resolve(wanted, shape);
  std::vector<std::pair<Slice, Tensor>> sources;
  int64_t missing = ElementCount(ShapeOf(to));
  for (const SavedSlice& part : parts) {
    const Slice from = Resolve(part.slice, shape);
    const int64_t count = ElementCount(ShapeOf(Intersect(from, to)));
    if (count == 0) continue;
    Tensor source = part.read();
    Require(source.dtype() == dtype && source.shape() == ShapeOf(from), "one of its slices is ",
            source, ", not ", dtype, ShapeOf(from));
    if (from == to) return source;
    Require(count <= missing, "its saved slices overlap");
    sources.emplace_back(from, std::move(source));
    missing -= count;
  }
  Require(missing == 0, "its saved slices do not cover it exactly");

  // The sizes add up, so an element that none covers means another that two do.
  Tensor tensor(dtype, ShapeOf(to));
  Tensor covered(DType::kBool, ShapeOf(to));
  for (const auto& [from, source] : sources) {
    CopyOverlap(source, from, tensor, to);
    Tensor marks(DType::kBool, source.shape());
    std::ranges::fill(marks.mutable_values<bool>(), true);
    CopyOverlap(marks, from, covered, to);
  }
  Require(std::ranges::count(covered.values<bool>(), false) == 0, "its saved slices overlap");
  return tensor;
}

void FillSlice(Tensor& whole, const Slice& slice, const Tensor& part) {
  const Slice from = Resolve(slice, whole.shape());
  Require(part.shape() == ShapeOf(from), "its slice has shape ", ShapeOf(from), ", not ", part);
  if (!whole.exclusive()) whole = whole.Clone();
  CopyOverlap(part, from, whole, Resolve(Slice(whole.rank()), whole.shape()));
}

Dims ShapeOfSlice(const Slice& slice, const Dims& shape) { return ShapeOf(Resolve(slice, shape)); }

}  // namespace weir::formats
