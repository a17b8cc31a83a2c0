// Kernels that change a variable in place and atomically, at a cost that follows the size of the
// update rather than that of the variable.

#ifndef WEIR_RUNTIME_KERNELS_STATE_VARIABLE_UPDATES_H_
#define WEIR_RUNTIME_KERNELS_STATE_VARIABLE_UPDATES_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves AssignAddVariableOp and AssignSubVariableOp.
Kernel MakeAccumulateVariable(const KernelNode& node);

// Serves ResourceScatterUpdate, Add, Sub, Mul, Div, Min and Max.
Kernel MakeResourceScatter(const KernelNode& node);

// Serves ResourceScatterNdUpdate, Add, Sub, Min and Max.
Kernel MakeResourceScatterNd(const KernelNode& node);

Kernel MakeResourceCountUpTo(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_VARIABLE_UPDATES_H_
