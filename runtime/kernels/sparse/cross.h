// Feature crosses: for each example, every combination of one value from each column, joined into a
// string or hashed.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_CROSS_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_CROSS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves SparseCross, SparseCrossV2 and SparseCrossHashed.
Kernel MakeSparseCross(const KernelNode& node);
Kernel MakeRaggedCross(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_CROSS_H_
