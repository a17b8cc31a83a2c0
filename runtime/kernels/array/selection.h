// Kernels that choose elements by a condition.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_SELECTION_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_SELECTION_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Where gives the coordinates of the elements that are not zero.
Kernel MakeWhere(const KernelNode& node);

// Serves Select and SelectV2, for any dtype.
Kernel MakeSelect(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_SELECTION_H_
