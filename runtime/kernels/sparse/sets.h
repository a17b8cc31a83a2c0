// Kernels that see the last axis of a dense or sparse tensor as a set, or as a sequence.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_SETS_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_SETS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves DenseToDense, DenseToSparse and SparseToSparseSetOperation.
Kernel MakeSetOperation(const KernelNode& node);
Kernel MakeSetSize(const KernelNode& node);
Kernel MakeEditDistance(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_SETS_H_
