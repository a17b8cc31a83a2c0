#include "runtime/kernels/image/bmp.h"

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "runtime/kernels/little_endian.h"

namespace weir::kernels {
namespace {

// Offsets of the header's fields.
constexpr size_t kPixelsField = 10;
constexpr size_t kWidthField = 18;
constexpr size_t kHeightField = 22;
constexpr size_t kBitsField = 28;

constexpr int kAlpha = 3;
constexpr uint8_t kOpaque = 255;

// Files hold blue, green, red and perhaps alpha.
uint8_t Component(const char* pixel, int64_t stored_channels, int channel) {
  if (channel == kAlpha) return stored_channels > kAlpha ? pixel[kAlpha] : kOpaque;
  return pixel[stored_channels == 1 ? 0 : 2 - channel];
}

}  // namespace

Tensor DecodeBmp(std::string_view file, int channels) {
  const int64_t start = ReadLittleEndian(file, kPixelsField, 4);
  const int64_t width = static_cast<int32_t>(ReadLittleEndian(file, kWidthField, 4));
  const int64_t signed_height = static_cast<int32_t>(ReadLittleEndian(file, kHeightField, 4));
  const int stored = static_cast<int>(ReadLittleEndian(file, kBitsField, 2)) / 8;
  if (channels == 0) channels = stored;
  Require(stored == 1 || stored == 3 || stored == 4,
          "a BMP file must have 8, 24 or 32 bits a pixel");
  Require(channels >= 3 || (channels == 1 && stored == 1), "this BMP image cannot be decoded to ",
          channels, " channels");

  const int64_t height = std::abs(signed_height);
  const int64_t row_bytes = (width * stored + 3) / 4 * 4;
  Require(width > 0 && height > 0, "the BMP image is empty");
  const int64_t spare_bytes = std::ssize(file) - start - width * stored;
  Require(spare_bytes >= 0 && spare_bytes / row_bytes >= height - 1,
          "the BMP file is too short for ", height, " x ", width, " pixels");

  Tensor image = Tensor::Uninitialized(DType::kUInt8, {height, width, channels});
  uint8_t* next = image.mutable_values<uint8_t>().data();
  for (int64_t y = 0; y < height; ++y) {
    // Rows run upwards unless the height is negative.
    const char* row = file.data() + start + (signed_height < 0 ? y : height - 1 - y) * row_bytes;
    for (int64_t x = 0; x < width; ++x) {
      for (int channel = 0; channel < channels; ++channel)
        *next++ = Component(row + x * stored, stored, channel);
    }
  }
  return image;
}

}  // namespace weir::kernels
