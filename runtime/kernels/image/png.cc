#include "runtime/kernels/image/png.h"

#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "runtime/core/status.h"

namespace weir::kernels {
namespace {

constexpr int64_t kMostPixels = int64_t{1} << 29;
constexpr bool kLittleEndian = std::endian::native == std::endian::little;

// The share of red and green in grey, in units of 0.00001.
constexpr int kRedLuminance = 29900;
constexpr int kGreenLuminance = 58700;

// libpng's state for one file, which reports an error by a call that must not return.
class Codec {
 public:
  enum class Direction : uint8_t { kRead, kWrite };

  explicit Codec(Direction direction) : reads_(direction == Direction::kRead) {
    const auto create = reads_ ? png_create_read_struct : png_create_write_struct;
    png_ = create(PNG_LIBPNG_VER_STRING, this, OnError, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    reads_ ? png_destroy_read_struct(&png_, &info_, nullptr)
           : png_destroy_write_struct(&png_, &info_);
  }

  // `calls` may be left by a jump, so nothing in it may need a destructor.
  template <typename Calls>
  void Run(const Calls& calls) {
    Require(info_ != nullptr, "libpng did not start");
    if (setjmp(png_jmpbuf(png_)) != 0)
      Fail("invalid PNG data: ", std::string_view(message_));  // NOLINT(cert-err52-cpp)
    calls(png_, info_);
  }

 private:
  static constexpr size_t kMessageBytes = 200;

  static void OnError(png_structp png, png_const_charp message) {
    std::string_view(message).copy(static_cast<Codec*>(png_get_error_ptr(png))->message_,
                                   kMessageBytes - 1);
    png_longjmp(png, 1);
  }

  bool reads_;
  png_structp png_;
  png_infop info_;
  char message_[kMessageBytes] = {};
};

void ReadBytes(png_structp png, png_bytep bytes, size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file is cut short");
  std::copy_n(rest.begin(), count, bytes);
  rest.remove_prefix(count);
}

void WriteBytes(png_structp png, png_bytep bytes, size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
}

int ChannelsOfFile(png_structp png, png_infop info) {
  if (png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE) return png_get_channels(png, info);
  return png_get_valid(png, info, PNG_INFO_tRNS) != 0 ? 4 : 3;
}

void RequestFormat(png_structp png, png_infop info, int channels, DType dtype) {
  constexpr int kOpaque = 0xffff;
  png_set_expand(png);
  if (channels % 2 == 0) {
    png_set_add_alpha(png, kOpaque, PNG_FILLER_AFTER);
  } else {
    png_set_strip_alpha(png);
  }

  const bool has_color = (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) != 0;
  if (has_color && channels < 3)
    png_set_rgb_to_gray_fixed(png, PNG_ERROR_ACTION_NONE, kRedLuminance, kGreenLuminance);
  if (!has_color && channels >= 3) png_set_gray_to_rgb(png);

  if (dtype == DType::kUInt8) return png_set_strip_16(png);
  png_set_expand_16(png);
  if (kLittleEndian) png_set_swap(png);
}

}  // namespace

Tensor DecodePng(std::string_view file, int channels, DType dtype) {
  Codec codec(Codec::Direction::kRead);
  int64_t height = 0;
  int64_t width = 0;
  int64_t row_bytes = 0;
  int passes = 0;
  codec.Run([&](png_structp png, png_infop info) {
    png_set_read_fn(png, &file, ReadBytes);
    png_read_info(png, info);
    height = png_get_image_height(png, info);
    width = png_get_image_width(png, info);
    if (channels == 0) channels = ChannelsOfFile(png, info);
    RequestFormat(png, info, channels, dtype);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    row_bytes = static_cast<int64_t>(png_get_rowbytes(png, info));
  });
  Require(height * width < kMostPixels, "the PNG image is too large: ", height, " x ", width);
  Require(row_bytes == width * channels * SizeOf(dtype), "the PNG image cannot be decoded to ",
          channels, " channels");

  Tensor image(dtype, {height, width, channels});
  auto* pixels = reinterpret_cast<png_bytep>(image.mutable_data());
  codec.Run([&](png_structp png, png_infop info) {
    for (int64_t row = 0; row < passes * height; ++row)
      png_read_row(png, pixels + row % height * row_bytes, nullptr);
    png_read_end(png, info);
  });
  return image;
}

std::string EncodePng(const Tensor& image, int compression) {
  constexpr int kColorTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGB_ALPHA};
  Require(image.rank() == 3 && image.size() > 0 && image.dim(2) <= 4 && image.size() < kMostPixels,
          "a PNG file cannot hold ", image);
  Require(compression >= -1 && compression <= 9, "'compression' must be in [-1, 9], but is ",
          compression);

  const Dims& shape = image.shape();
  const auto* pixels = reinterpret_cast<png_const_bytep>(image.data());
  std::string file;
  Codec(Codec::Direction::kWrite).Run([&](png_structp png, png_infop info) {
    png_set_write_fn(png, &file, WriteBytes, [](png_structp) {});
    png_set_compression_level(png, compression);
    png_set_IHDR(png, info, shape[1], shape[0], 8 * SizeOf(image.dtype()),
                 kColorTypes[shape[2] - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (kLittleEndian) png_set_swap(png);
    for (int64_t row = 0; row < shape[0]; ++row)
      png_write_row(png, pixels + row * (image.byte_size() / shape[0]));
    png_write_end(png, nullptr);
  });
  return file;
}

}  // namespace weir::kernels
