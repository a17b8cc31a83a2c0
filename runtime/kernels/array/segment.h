// Reductions over sorted segments, whose number follows from the last segment id.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_SEGMENT_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_SEGMENT_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves SegmentSum, SegmentMean, SegmentProd, SegmentMax and SegmentMin.
Kernel MakeSegmentReduction(const KernelNode& node);

// Serves SparseSegmentSum, SparseSegmentMean, SparseSegmentSqrtN and their WithNumSegments forms.
Kernel MakeSparseSegmentReduction(const KernelNode& node);

// Serves the Grad and GradV2 forms of those three.
Kernel MakeSparseSegmentGradient(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_SEGMENT_H_
