#include "runtime/kernels/image/jpeg.h"

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

// clang-format off: jerror.h needs jpeglib.h, which needs <cstdio>.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "runtime/core/status.h"

namespace weir::kernels {
namespace {

constexpr int64_t kMostDecodedBytes = int64_t{1} << 29;
constexpr int kInks = 4;
constexpr int kFullIntensity = 255;

// libjpeg reports an error by a call that must not return.
class ErrorTrap : public jpeg_error_mgr {
 public:
  ErrorTrap() {
    jpeg_std_error(this);
    error_exit = [](j_common_ptr codec) {
      auto* trap = static_cast<ErrorTrap*>(codec->err);
      trap->format_message(codec, trap->message_);
      std::longjmp(trap->resume_, 1);  // NOLINT(cert-err52-cpp)
    };
    emit_message = [](j_common_ptr codec, int /*level*/) {
      if (codec->err->msg_code == JWRN_JPEG_EOF)
        static_cast<ErrorTrap*>(codec->err)->ran_out_ = true;
    };
  }

  // `calls` may be left by a jump, so nothing in it may need a destructor.
  template <typename Calls>
  void Run(const Calls& calls) {
    if (setjmp(resume_) != 0)
      Fail("invalid JPEG data: ", std::string_view(message_));  // NOLINT(cert-err52-cpp)
    calls();
  }

  bool ran_out_of_data() const { return ran_out_; }

 private:
  std::jmp_buf resume_ = {};
  char message_[JMSG_LENGTH_MAX] = {};
  bool ran_out_ = false;
};

// The pixels of a CMYK image in RGB or grey. Adobe's programs store the inks inverted.
Tensor FromInks(const Tensor& inks, bool inverted, int channels) {
  Tensor image = Tensor::Uninitialized(DType::kUInt8, {inks.dim(0), inks.dim(1), channels});
  uint8_t* next = image.mutable_values<uint8_t>().data();
  const std::span<const uint8_t> values = inks.values<uint8_t>();
  for (size_t pixel = 0; pixel < values.size(); pixel += kInks) {
    const auto light = [&](int ink) {
      return inverted ? values[pixel + ink] : kFullIntensity - values[pixel + ink];
    };
    for (int ink = 0; ink < channels; ++ink)
      *next++ = light(ink) * light(kInks - 1) / kFullIntensity;
  }
  return image;
}

class Decoder {
 public:
  Decoder() { codec_.err = &errors_; }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { jpeg_destroy_decompress(&codec_); }

  Dims ReadHeader(std::string_view file) {
    errors_.Run([&] {
      jpeg_create_decompress(&codec_);
      jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
      jpeg_read_header(&codec_, TRUE);
    });
    return {codec_.image_height, codec_.image_width, codec_.num_components};
  }

  Tensor ReadPixels(const JpegDecoding& options) {
    const int channels =
        options.channels != 0 ? options.channels : std::min(codec_.num_components, 3);
    const bool has_inks =
        codec_.jpeg_color_space == JCS_CMYK || codec_.jpeg_color_space == JCS_YCCK;
    Require(channels == 3 || (channels == 1 && !has_inks), "this JPEG image cannot be decoded to ",
            channels, " channels");
    const J_COLOR_SPACE color = has_inks ? JCS_CMYK : JCS_RGB;
    codec_.out_color_space = channels == 1 ? JCS_GRAYSCALE : color;
    codec_.scale_denom = options.ratio;
    codec_.do_fancy_upsampling = options.fancy_upscaling ? TRUE : FALSE;
    codec_.dct_method = options.accurate_transform ? JDCT_ISLOW : JDCT_IFAST;
    errors_.Run([&] { jpeg_calc_output_dimensions(&codec_); });

    const Dims shape = {codec_.output_height, codec_.output_width, codec_.output_components};
    Require(ElementCount(shape) < kMostDecodedBytes,
            "the JPEG image is too large: ", ToString(shape));
    Tensor image(DType::kUInt8, shape);
    const int64_t rows = ReadRows(image.mutable_values<uint8_t>().data(), shape[1] * shape[2]);
    const double acceptable = options.recover_truncated ? options.acceptable_fraction : 1;
    Require(rows >= acceptable * shape[0], "the JPEG data ends after ", rows, " of ", shape[0],
            " rows");
    return has_inks ? FromInks(image, codec_.saw_Adobe_marker != 0, channels) : image;
  }

 private:
  // Returns how many rows came before the data ran out.
  int64_t ReadRows(uint8_t* pixels, int64_t row_bytes) {
    int64_t whole_rows = 0;
    errors_.Run([&] {
      jpeg_start_decompress(&codec_);
      while (codec_.output_scanline < codec_.output_height) {
        JSAMPROW row = pixels + codec_.output_scanline * row_bytes;
        jpeg_read_scanlines(&codec_, &row, 1);
        if (!errors_.ran_out_of_data()) ++whole_rows;
      }
    });
    return whole_rows;
  }

  ErrorTrap errors_;
  jpeg_decompress_struct codec_ = {};
};

class Encoder {
 public:
  Encoder() { codec_.err = &errors_; }
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() {
    // libjpeg frees the buffer as it grows, and tells of the new one only when asked to finish.
    if (bytes_ != nullptr) codec_.dest->term_destination(&codec_);
    jpeg_destroy_compress(&codec_);
    std::free(bytes_);
  }

  std::string Encode(const Tensor& image, const JpegEncoding& options) {
    using std::string_literals::operator""s;
    const std::string xmp = "http://ns.adobe.com/xap/1.0/\0"s + options.xmp_metadata;
    const Dims& shape = image.shape();
    auto* pixels = const_cast<uint8_t*>(image.values<uint8_t>().data());

    errors_.Run([&] {
      jpeg_create_compress(&codec_);
      jpeg_mem_dest(&codec_, &bytes_, &size_);
      Configure(shape, options);
      jpeg_start_compress(&codec_, TRUE);
      if (!options.xmp_metadata.empty()) {
        jpeg_write_marker(&codec_, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(xmp.data()),
                          xmp.size());
      }
      while (codec_.next_scanline < codec_.image_height) {
        JSAMPROW row = pixels + codec_.next_scanline * shape[1] * shape[2];
        jpeg_write_scanlines(&codec_, &row, 1);
      }
      jpeg_finish_compress(&codec_);
    });
    return {reinterpret_cast<const char*>(bytes_), size_};
  }

 private:
  void Configure(const Dims& shape, const JpegEncoding& options) {
    codec_.image_height = shape[0];
    codec_.image_width = shape[1];
    codec_.input_components = static_cast<int>(shape[2]);
    codec_.in_color_space = shape[2] == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec_);

    codec_.optimize_coding = options.optimize_size ? TRUE : FALSE;
    codec_.density_unit = options.density_per_inch ? 1 : 2;
    codec_.X_density = options.x_density;
    codec_.Y_density = options.y_density;
    jpeg_set_quality(&codec_, options.quality, TRUE);
    if (options.progressive) jpeg_simple_progression(&codec_);
    if (!options.chroma_downsampling) {
      codec_.comp_info[0].h_samp_factor = 1;
      codec_.comp_info[0].v_samp_factor = 1;
    }
  }

  ErrorTrap errors_;
  jpeg_compress_struct codec_ = {};
  unsigned char* bytes_ = nullptr;
  unsigned long size_ = 0;  // NOLINT(google-runtime-int)
};

}  // namespace

Tensor DecodeJpeg(std::string_view file, const JpegDecoding& options) {
  const int ratio = options.ratio;
  Require(ratio == 1 || ratio == 2 || ratio == 4 || ratio == 8,
          "'ratio' must be 1, 2, 4 or 8, but is ", ratio);
  Decoder decoder;
  decoder.ReadHeader(file);
  return decoder.ReadPixels(options);
}

Dims ReadJpegShape(std::string_view file) { return Decoder().ReadHeader(file); }

std::string EncodeJpeg(const Tensor& image, const JpegEncoding& options) {
  Require(image.rank() == 3 && (image.dim(2) == 1 || image.dim(2) == 3) && image.size() > 0 &&
              std::max(image.dim(0), image.dim(1)) <= JPEG_MAX_DIMENSION,
          "a JPEG file cannot hold ", image);
  Require(options.quality >= 0 && options.quality <= 100, "'quality' must be in [0, 100], but is ",
          options.quality);
  return Encoder().Encode(image, options);
}

}  // namespace weir::kernels
