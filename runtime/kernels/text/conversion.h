// Kernels that turn numbers into text, and text into numbers.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_CONVERSION_H_
#define WEIR_RUNTIME_KERNELS_TEXT_CONVERSION_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeAsString(const KernelNode& node);
Kernel MakeStringToNumber(const KernelNode& node);
Kernel MakeDecodeCsv(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_CONVERSION_H_
