// Kernels that read and write a tensor as a serialised TensorProto.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_TENSOR_PROTO_H_
#define WEIR_RUNTIME_KERNELS_TEXT_TENSOR_PROTO_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeParseTensor(const KernelNode& node);
Kernel MakeSerializeTensor(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_TENSOR_PROTO_H_
