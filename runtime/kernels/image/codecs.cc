#include "runtime/kernels/image/codecs.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/kernels/image/bmp.h"
#include "runtime/kernels/image/jpeg.h"
#include "runtime/kernels/image/png.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

int SmallInt(const Attributes& attributes, std::string_view name) {
  return static_cast<int>(std::clamp<int64_t>(attributes.Get<int64_t>(name),
                                              std::numeric_limits<int>::min(),
                                              std::numeric_limits<int>::max()));
}

JpegDecoding JpegDecodingOf(const Attributes& attributes) {
  const int channels = SmallInt(attributes, "channels");
  Require(channels == 0 || channels == 1 || channels == 3 || channels == 4,
          "'channels' must be 0, 1, 3 or 4, but is ", channels);
  if (!attributes.Has("dct_method")) return {.channels = channels};
  return {.channels = channels,
          .ratio = SmallInt(attributes, "ratio"),
          .fancy_upscaling = attributes.Get<bool>("fancy_upscaling"),
          .accurate_transform = attributes.Get<std::string>("dct_method") == "INTEGER_ACCURATE",
          .recover_truncated = attributes.Get<bool>("try_recover_truncated"),
          .acceptable_fraction = attributes.Get<float>("acceptable_fraction")};
}

Tensor Decode(std::string_view file, const JpegDecoding& options, DType dtype) {
  if (file.starts_with("\xff\xd8\xff")) return DecodeJpeg(file, options);
  if (file.starts_with("\x89PNG"))
    return DecodePng(file, options.channels, dtype == DType::kUInt8 ? dtype : DType::kUInt16);
  if (file.starts_with("BM")) return DecodeBmp(file, options.channels);
  if (file.starts_with("GIF8")) Unsupported("GIF images are not supported; JPEG, PNG and BMP are");
  Fail("the input is not a JPEG, PNG or BMP file");
}

// Floats span [0, 1], and 8 bits become the high byte of 16.
Tensor Rescaled(const Tensor& image, DType dtype) {
  if (image.dtype() == dtype) return image;

  const auto full_scale = static_cast<float>((1 << 8 * SizeOf(image.dtype())) - 1);
  const float factor = dtype == DType::kFloat32 ? 1 / full_scale : full_scale + 1;
  std::vector<double> values = image.ToDoubles();
  for (double& value : values) value *= factor;
  return Tensor::FromDoubles(dtype, image.shape(), values);
}

Tensor Cropped(const Tensor& image, const Tensor& window) {
  Require(window.shape() == Dims{4}, "'crop_window' must have shape [4], but is ", window);
  const std::vector<int64_t> box = window.ToIntegers();
  for (const int axis : {0, 1}) {
    Require(box[axis] >= 0 && box[axis + 2] > 0 && box[axis] + box[axis + 2] <= image.dim(axis),
            "'crop_window' ", ToString(box), " does not lie within ", image);
  }
  const int64_t depth = image.dim(2);
  const int64_t row = image.dim(1) * depth;
  return Strided(image, {box[0] * row + box[1] * depth, {row, depth, 1}}, {box[2], box[3], depth});
}

}  // namespace

Kernel MakeDecodeImage(const KernelNode& node) {
  const DType dtype =
      node.attributes.Has("dtype") ? node.attributes.Get<DType>("dtype") : DType::kUInt8;
  return [dtype, options = JpegDecodingOf(node.attributes)](KernelContext& context) {
    const Tensor image =
        Rescaled(Decode(ScalarString(context.input(0), "contents"), options, dtype), dtype);
    context.SetOutput(0, context.num_inputs() > 1 ? Cropped(image, context.input(1)) : image);
  };
}

Kernel MakeExtractJpegShape(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("output_type")](KernelContext& context) {
    context.SetOutput(
        0, Tensor::FromIntegers(dtype, {3},
                                ReadJpegShape(ScalarString(context.input(0), "contents"))));
  };
}

Kernel MakeEncodeJpeg(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  const JpegEncoding options = {
      .quality = SmallInt(attributes, "quality"),
      .progressive = attributes.Get<bool>("progressive"),
      .optimize_size = attributes.Get<bool>("optimize_size"),
      .chroma_downsampling = attributes.Get<bool>("chroma_downsampling"),
      .density_per_inch = attributes.Get<std::string>("density_unit") == "in",
      .x_density = SmallInt(attributes, "x_density"),
      .y_density = SmallInt(attributes, "y_density"),
      .xmp_metadata = attributes.Get<std::string>("xmp_metadata")};
  return [options, format = attributes.Get<std::string>("format")](KernelContext& context) {
    const Tensor& image = RequireRank(context.input(0), 3, "image");
    Require(format.empty() || image.dim(2) == (format == "rgb" ? 3 : 1), "format '", format,
            "' does not fit ", image);
    context.SetOutput(0, Tensor::Scalar(EncodeJpeg(image, options)));
  };
}

// Any axes before the last three number the images.
Kernel MakeEncodePng(const KernelNode& node) {
  return [compression = SmallInt(node.attributes, "compression")](KernelContext& context) {
    const Dims& shape = RequireMinRank(context.input(0), 3, "image").shape();
    const Dims image_shape(shape.end() - 3, shape.end());
    Tensor files(DType::kString, Dims(shape.begin(), shape.end() - 3));
    const Tensor images = context.input(0).Reshaped({files.size(), ElementCount(image_shape)});
    for (int64_t i = 0; i < files.size(); ++i) {
      files.mutable_values<std::string>()[i] =
          EncodePng(images.Rows(i, i + 1).Reshaped(image_shape), compression);
    }
    context.SetOutput(0, files);
  };
}

}  // namespace weir::kernels
