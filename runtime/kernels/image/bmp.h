// Uncompressed BMP files of 8, 24 or 32 bits a pixel.
#ifndef WEIR_RUNTIME_KERNELS_IMAGE_BMP_H_
#define WEIR_RUNTIME_KERNELS_IMAGE_BMP_H_

#include <string_view>

#include "runtime/core/tensor.h"

namespace weir::kernels {

// Gives uint8 [height, width, channels]. `channels` is 1, 3 or 4, or 0 for the file's. As in
// TensorFlow, an 8-bit pixel is a shade of grey and not an index. A bad file throws Failure.
Tensor DecodeBmp(std::string_view file, int channels);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_IMAGE_BMP_H_
