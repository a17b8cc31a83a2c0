// Kernels that read strings as binary data.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_BYTES_H_
#define WEIR_RUNTIME_KERNELS_TEXT_BYTES_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Both use the URL-safe alphabet.
Kernel MakeEncodeBase64(const KernelNode& node);
Kernel MakeDecodeBase64(const KernelNode& node);

// Serves DecodeRaw and DecodePaddedRaw.
Kernel MakeDecodeRaw(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_BYTES_H_
