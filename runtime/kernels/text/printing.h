// Kernels that describe tensors to people, in the form that tf.print uses.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_PRINTING_H_
#define WEIR_RUNTIME_KERNELS_TEXT_PRINTING_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeStringFormat(const KernelNode& node);

// Fails with a summary of the data if the condition is false.
Kernel MakeAssert(const KernelNode& node);

// These write to the standard error stream, or to the standard output if the node asks for it.
Kernel MakePrint(const KernelNode& node);
Kernel MakePrintV2(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_PRINTING_H_
