// Kernels that measure, compare, trim, cut and change the case of strings.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_STRINGS_H_
#define WEIR_RUNTIME_KERNELS_TEXT_STRINGS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeStringLength(const KernelNode& node);
Kernel MakeStringStrip(const KernelNode& node);
Kernel MakeSubstr(const KernelNode& node);

// Serves StringLower and StringUpper.
Kernel MakeStringCase(const KernelNode& node);

// Serves Equal and NotEqual.
Kernel MakeStringEqual(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_STRINGS_H_
