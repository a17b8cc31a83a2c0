// Kernels that read or replace a regular part of a tensor of any dtype.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_SLICING_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_SLICING_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeSlice(const KernelNode& node);
Kernel MakeStridedSlice(const KernelNode& node);
Kernel MakeTensorStridedSliceUpdate(const KernelNode& node);

// Serves Pad and PadV2.
Kernel MakePad(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_SLICING_H_
