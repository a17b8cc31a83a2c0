// JPEG files, through libjpeg-turbo. Bad files and options throw Failure.
#ifndef WEIR_RUNTIME_KERNELS_IMAGE_JPEG_H_
#define WEIR_RUNTIME_KERNELS_IMAGE_JPEG_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/core/tensor.h"

namespace weir::kernels {

struct JpegDecoding {
  int channels = 0;  // 1 or 3, or 0 for what the file has.
  int ratio = 1;     // Shrinks by 1, 2, 4 or 8.
  bool fancy_upscaling = true;
  bool accurate_transform = false;
  // Takes a file that is cut short, if it holds at least the acceptable fraction of its rows.
  bool recover_truncated = false;
  float acceptable_fraction = 1;
};

// Gives uint8 [height, width, channels].
Tensor DecodeJpeg(std::string_view file, const JpegDecoding& options);

// The height, width and number of components, from the header alone.
Dims ReadJpegShape(std::string_view file);

struct JpegEncoding {
  int quality = 95;
  bool progressive = false;
  bool optimize_size = false;
  bool chroma_downsampling = true;
  bool density_per_inch = true;  // Or else per centimetre.
  int x_density = 300;
  int y_density = 300;
  std::string xmp_metadata;
};

// Takes uint8 [height, width, 1 or 3].
std::string EncodeJpeg(const Tensor& image, const JpegEncoding& options);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_IMAGE_JPEG_H_
