// Kernels on ragged tensors, which travel as a list of nested row splits and the innermost values.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_RAGGED_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_RAGGED_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeRaggedTensorToTensor(const KernelNode& node);
Kernel MakeRaggedTensorToSparse(const KernelNode& node);
Kernel MakeRaggedGather(const KernelNode& node);
Kernel MakeRaggedRange(const KernelNode& node);

Kernel MakeRaggedTensorToVariant(const KernelNode& node);
Kernel MakeRaggedTensorFromVariant(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_RAGGED_H_
