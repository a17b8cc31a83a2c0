// Kernels that convert between encoded text and code points. They read UTF-8, UTF-16 and UTF-32 of
// a stated byte order, Latin-1 and ASCII.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_UNICODE_H_
#define WEIR_RUNTIME_KERNELS_TEXT_UNICODE_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves UnicodeDecodeWithOffsets too.
Kernel MakeUnicodeDecode(const KernelNode& node);
Kernel MakeUnicodeEncode(const KernelNode& node);
Kernel MakeUnicodeTranscode(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_UNICODE_H_
