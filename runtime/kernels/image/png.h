// PNG files, through libpng. Bad files and options throw Failure.
#ifndef WEIR_RUNTIME_KERNELS_IMAGE_PNG_H_
#define WEIR_RUNTIME_KERNELS_IMAGE_PNG_H_

#include <string>
#include <string_view>

#include "runtime/core/tensor.h"

namespace weir::kernels {

// Gives [height, width, channels] of uint8 or uint16. `channels` is 1 to 4, or 0 for the file's.
Tensor DecodePng(std::string_view file, int channels, DType dtype);

// The reverse. `compression` is zlib's level, or -1 for its default.
std::string EncodePng(const Tensor& image, int compression);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_IMAGE_PNG_H_
