// Kernels that join tensors of any dtype, or take them apart.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_JOINING_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_JOINING_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves Concat and ConcatV2.
Kernel MakeConcat(const KernelNode& node);
Kernel MakePack(const KernelNode& node);
Kernel MakeUnpack(const KernelNode& node);
Kernel MakeSplit(const KernelNode& node);
Kernel MakeSplitV(const KernelNode& node);

Kernel MakeDynamicPartition(const KernelNode& node);

// Serves ParallelDynamicStitch too. Rows that no index names are zero.
Kernel MakeDynamicStitch(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_JOINING_H_
