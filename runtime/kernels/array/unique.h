// Kernels that find distinct values, in the order in which they first come.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_UNIQUE_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_UNIQUE_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves Unique, UniqueWithCounts and their V2 forms.
Kernel MakeUnique(const KernelNode& node);
Kernel MakeListDiff(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_UNIQUE_H_
