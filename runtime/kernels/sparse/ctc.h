// Decoders for connectionist temporal classification, which give sparse matrices of labels.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_CTC_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_CTC_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeCtcGreedyDecoder(const KernelNode& node);
Kernel MakeCtcBeamSearchDecoder(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_CTC_H_
