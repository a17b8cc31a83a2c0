// Greedy selection of the best-scoring boxes that do not overlap too much.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_NON_MAX_SUPPRESSION_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_NON_MAX_SUPPRESSION_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves NonMaxSuppression, its versions 2 to 5, and NonMaxSuppressionWithOverlaps.
Kernel MakeNonMaxSuppression(const KernelNode& node);
Kernel MakeCombinedNonMaxSuppression(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_NON_MAX_SUPPRESSION_H_
