#include "tools/cli/image_input.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "runtime/kernels/image/jpeg.h"
#include "runtime/kernels/image/png.h"

namespace weir::cli {
namespace {

constexpr std::string_view kJpegMagic = "\xff\xd8\xff";
constexpr std::string_view kPngMagic = "\x89PNG";
constexpr double kWhite = 255;
constexpr int64_t kColours = 3;

// Planes of pixels, in the order height, width, channels.
struct Image {
  int64_t height;
  int64_t width;
  int64_t channels;
  std::vector<double> values;
};

// `channels` is 0 for the file's own.
Image Decode(std::string_view file, int64_t channels) {
  const int wanted = static_cast<int>(channels);
  const Tensor pixels = file.starts_with(kPngMagic)
                            ? kernels::DecodePng(file, wanted, DType::kUInt8)
                            : kernels::DecodeJpeg(file, {.channels = wanted});
  return {pixels.dim(0), pixels.dim(1), pixels.dim(2), pixels.ToDoubles()};
}

bool CouldBeChannels(int64_t size) { return size == 1 || size == kColours || size == kColours + 1; }

// A letter for each dimension: N, H, W or C.
std::string LayoutOf(const Dims& shape) {
  switch (shape.size()) {
    case 4:
      return CouldBeChannels(shape[1]) && !CouldBeChannels(shape[3]) ? "NCHW" : "NHWC";
    case 3:
      if (shape[0] == kColours && !CouldBeChannels(shape[2])) return "CHW";
      return CouldBeChannels(shape[2]) || (shape[2] < 0 && shape[0] != 1) ? "HWC" : "NHW";
    case 2:
      return "HW";
    default:
      Fail("an image does not fit the shape ", shape);
  }
}

// Resamples the middle axis of [outer, from, inner]. The filter is a triangle, which widens when
// the image shrinks, so that every pixel counts.
std::vector<double> Resample(const std::vector<double>& values, int64_t outer, int64_t from,
                             int64_t inner, int64_t to) {
  if (from == to) return values;
  const double scale = static_cast<double>(from) / static_cast<double>(to);
  const double radius = std::max(scale, 1.0);
  std::vector<double> result(ElementCount(Dims{outer, to, inner}));
  for (int64_t target = 0; target < to; ++target) {
    const double centre = ((static_cast<double>(target) + 0.5) * scale) - 0.5;
    const auto weight = [&](int64_t source) {
      return 1 - (std::abs(static_cast<double>(source) - centre) / radius);
    };
    const int64_t first = std::max<int64_t>(std::llround(std::ceil(centre - radius)), 0);
    const int64_t last = std::min<int64_t>(std::llround(std::floor(centre + radius)), from - 1);
    double total = 0;
    for (int64_t source = first; source <= last; ++source) total += weight(source);

    for (int64_t row = 0; row < outer; ++row) {
      double* sums = &result[((row * to) + target) * inner];
      for (int64_t source = first; source <= last; ++source) {
        const double share = weight(source) / total;
        const double* line = &values[((row * from) + source) * inner];
        for (int64_t i = 0; i < inner; ++i) sums[i] += share * line[i];
      }
    }
  }
  return result;
}

Image Resize(const Image& image, int64_t height, int64_t width) {
  const std::vector<double> rows =
      Resample(image.values, 1, image.height, image.width * image.channels, height);
  return {height, width, image.channels,
          Resample(rows, height, image.width, image.channels, width)};
}

std::vector<double> ChannelsFirst(const Image& image) {
  std::vector<double> planes;
  for (int64_t channel = 0; channel < image.channels; ++channel) {
    for (size_t at = channel; at < image.values.size(); at += image.channels) {
      planes.push_back(image.values[at]);
    }
  }
  return planes;
}

Tensor ToTensor(std::vector<double> values, Dims shape, DType dtype, PixelRange range) {
  const DType component = ComponentType(dtype);
  Require(!IsComplex(dtype) && (IsFloat(component) || IsInteger(component)),
          "an image does not fit the dtype ", dtype);
  const double black = component == DType::kInt8 ? INT8_MIN : 0;
  for (double& value : values) {
    value = IsFloat(dtype) ? range.black + (value / kWhite * (range.white - range.black))
                           : black + std::round(value);
  }
  return Tensor::FromDoubles(component, std::move(shape), values);
}

// For a model that takes all the pixels as one row.
Tensor Flatten(std::string_view file, const TensorDescription& input, PixelRange range) {
  Dims shape(input.shape->size(), 1);
  shape.back() = input.shape->back();
  Image image = Decode(file, 1);
  if (std::ssize(image.values) * kColours == shape.back()) image = Decode(file, kColours);
  Require(std::ssize(image.values) == shape.back(), "an image of ", image.width, " by ",
          image.height, " pixels does not make a row of ", shape.back());
  return ToTensor(std::move(image.values), std::move(shape), input.dtype, range);
}

bool IsOneRow(const Dims& shape) {
  return (shape.size() == 1 || (shape.size() == 2 && shape[0] <= 1)) && shape.back() > 0;
}

}  // namespace

bool IsImage(std::string_view file) {
  return file.starts_with(kJpegMagic) || file.starts_with(kPngMagic);
}

Tensor TensorFromImage(std::string_view file, const TensorDescription& input, PixelRange range) {
  Dims shape = input.shape.value_or(Dims{1, -1, -1, kColours});
  if (IsOneRow(shape)) return Flatten(file, input, range);

  const std::string layout = LayoutOf(shape);
  const auto declared = [&](char axis, int64_t otherwise) {
    if (layout.find(axis) == std::string::npos) return int64_t{1};
    int64_t& size = shape[layout.find(axis)];
    if (size < 0) size = otherwise;
    return size;
  };
  Require(declared('N', 1) == 1, "one image does not fill the shape ", shape);
  const int64_t channels = declared('C', kColours);
  Require(CouldBeChannels(channels), "an image does not have ", channels, " channels");

  Image image = Decode(file, channels);
  const int64_t height = declared('H', image.height);
  const int64_t width = declared('W', image.width);
  Require(height > 0 && width > 0, "an image does not fit the shape ", shape);
  image = Resize(image, height, width);
  return ToTensor(layout.ends_with("CHW") ? ChannelsFirst(image) : std::move(image.values),
                  std::move(shape), input.dtype, range);
}

}  // namespace weir::cli
