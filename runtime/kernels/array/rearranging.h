// Kernels that reorder or repeat the elements of a tensor of any dtype.

#ifndef WEIR_RUNTIME_KERNELS_ARRAY_REARRANGING_H_
#define WEIR_RUNTIME_KERNELS_ARRAY_REARRANGING_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeTranspose(const KernelNode& node);

// Serves Reverse and ReverseV2.
Kernel MakeReverse(const KernelNode& node);
Kernel MakeReverseSequence(const KernelNode& node);
Kernel MakeRoll(const KernelNode& node);
Kernel MakeMirrorPad(const KernelNode& node);

// Serves SpaceToDepth and DepthToSpace, in the NHWC format.
Kernel MakeMoveBlocks(const KernelNode& node);

Kernel MakeTile(const KernelNode& node);
Kernel MakeFill(const KernelNode& node);
Kernel MakeBroadcastTo(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ARRAY_REARRANGING_H_
