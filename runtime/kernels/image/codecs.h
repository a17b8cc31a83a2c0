// The ops that turn image files into pixels and back.
#ifndef WEIR_RUNTIME_KERNELS_IMAGE_CODECS_H_
#define WEIR_RUNTIME_KERNELS_IMAGE_CODECS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// DecodeImage, DecodeJpeg, DecodeAndCropJpeg, DecodePng and DecodeBmp. As in TensorFlow, the file's
// contents decide its format, whatever the op's name.
Kernel MakeDecodeImage(const KernelNode& node);

Kernel MakeExtractJpegShape(const KernelNode& node);
Kernel MakeEncodeJpeg(const KernelNode& node);
Kernel MakeEncodePng(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_IMAGE_CODECS_H_
