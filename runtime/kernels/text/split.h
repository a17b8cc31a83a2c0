// Kernels that split a vector of strings into a sparse matrix of tokens.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_SPLIT_H_
#define WEIR_RUNTIME_KERNELS_TEXT_SPLIT_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Splits at any of a set of bytes, or into bytes if the set is empty.
Kernel MakeStringSplit(const KernelNode& node);

// Splits as Python does: at a separator, or at runs of space if it is empty.
Kernel MakeStringSplitV2(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_SPLIT_H_
