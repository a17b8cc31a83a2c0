// Kernels that move the entries of sparse tensors of any dtype.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_LAYOUT_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_LAYOUT_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeSparseToDense(const KernelNode& node);
Kernel MakeSparseReshape(const KernelNode& node);
Kernel MakeSparseReorder(const KernelNode& node);
Kernel MakeSparseConcat(const KernelNode& node);
Kernel MakeSparseSlice(const KernelNode& node);
Kernel MakeSparseSplit(const KernelNode& node);

// Serves SparseFillEmptyRows and RaggedFillEmptyRows.
Kernel MakeFillEmptyRows(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_LAYOUT_H_
