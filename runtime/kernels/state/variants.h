// Optionals, and the arithmetic that gradients do on optionals and lists.

#ifndef WEIR_RUNTIME_KERNELS_STATE_VARIANTS_H_
#define WEIR_RUNTIME_KERNELS_STATE_VARIANTS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// A copy that shares no memory with `value`, nor with the tensors in its lists and optionals.
Tensor DeepCopy(const Tensor& value);

// Serves OptionalFromValue and OptionalNone.
Kernel MakeOptional(const KernelNode& node);
Kernel MakeOptionalHasValue(const KernelNode& node);
Kernel MakeOptionalGetValue(const KernelNode& node);

// Both take any dtype, and work on each tensor within a list or an optional.
Kernel MakeAddN(const KernelNode& node);
Kernel MakeZerosLike(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_VARIANTS_H_
