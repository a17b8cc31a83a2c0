// The kernels of the TensorList ops. Those that change a list do so in place if they are given its
// only handle, and copy it otherwise.

#ifndef WEIR_RUNTIME_KERNELS_STATE_LISTS_H_
#define WEIR_RUNTIME_KERNELS_STATE_LISTS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeEmptyTensorList(const KernelNode& node);
Kernel MakeTensorListReserve(const KernelNode& node);
Kernel MakeTensorListFromTensor(const KernelNode& node);
Kernel MakeTensorListSplit(const KernelNode& node);

// Serves TensorListScatterV2 too.
Kernel MakeTensorListScatter(const KernelNode& node);

Kernel MakeTensorListLength(const KernelNode& node);
Kernel MakeTensorListElementShape(const KernelNode& node);
Kernel MakeTensorListGetItem(const KernelNode& node);
Kernel MakeTensorListGather(const KernelNode& node);
Kernel MakeTensorListStack(const KernelNode& node);

// Serves TensorListConcatV2 too.
Kernel MakeTensorListConcat(const KernelNode& node);

Kernel MakeTensorListSetItem(const KernelNode& node);
Kernel MakeTensorListPushBack(const KernelNode& node);
Kernel MakeTensorListPopBack(const KernelNode& node);
Kernel MakeTensorListResize(const KernelNode& node);
Kernel MakeTensorListScatterIntoExistingList(const KernelNode& node);

// These take tensors of many lists.
Kernel MakeTensorListPushBackBatch(const KernelNode& node);
Kernel MakeTensorListConcatLists(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_LISTS_H_
