// Kernels that read or change a shape, and leave the elements of any dtype where they are.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_RESHAPING_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_RESHAPING_H_

#include <cstdint>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Identity and its kin: each output is the input in the same place.
Kernel MakeIdentity(const KernelNode& node);
Kernel MakeEnsureShape(const KernelNode& node);

// Serves ShapeN too.
Kernel MakeShape(const KernelNode& node);
Kernel MakeSize(const KernelNode& node);
Kernel MakeRank(const KernelNode& node);

Kernel MakeReshape(const KernelNode& node);
Kernel MakeExpandDims(const KernelNode& node);
Kernel MakeSqueeze(const KernelNode& node);

// The shape that `wanted` asks for, in which one dimension may be -1, with as many elements as
// before.
Dims ResolveShape(const Dims& wanted, const Dims& old_shape);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_RESHAPING_H_
