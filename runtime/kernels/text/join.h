// Kernels that join strings.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_JOIN_H_
#define WEIR_RUNTIME_KERNELS_TEXT_JOIN_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves Add on strings too.
Kernel MakeStringJoin(const KernelNode& node);
Kernel MakeReduceJoin(const KernelNode& node);
Kernel MakeUnsortedSegmentJoin(const KernelNode& node);
Kernel MakeStringNGrams(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_JOIN_H_
