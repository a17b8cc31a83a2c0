// TensorFlow 1's mutable containers: TensorArray and Stack. Each lives as long as its handles.

#ifndef WEIR_RUNTIME_KERNELS_STATE_TENSOR_ARRAY_H_
#define WEIR_RUNTIME_KERNELS_STATE_TENSOR_ARRAY_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeTensorArray(const KernelNode& node);
Kernel MakeTensorArrayGradient(const KernelNode& node);
Kernel MakeTensorArraySize(const KernelNode& node);
Kernel MakeTensorArrayRead(const KernelNode& node);
Kernel MakeTensorArrayGather(const KernelNode& node);
Kernel MakeTensorArrayConcat(const KernelNode& node);
Kernel MakeTensorArrayWrite(const KernelNode& node);
Kernel MakeTensorArrayScatter(const KernelNode& node);
Kernel MakeTensorArraySplit(const KernelNode& node);
Kernel MakeTensorArrayClose(const KernelNode& node);

Kernel MakeStack(const KernelNode& node);
Kernel MakeStackPush(const KernelNode& node);
Kernel MakeStackPop(const KernelNode& node);
Kernel MakeStackClose(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_TENSOR_ARRAY_H_
