// Arithmetic on sparse tensors.

#ifndef WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_MATH_H_
#define WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_MATH_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeSparseTensorDenseMatMul(const KernelNode& node);
Kernel MakeSparseTensorDenseAdd(const KernelNode& node);

// Serves SparseDenseCwiseAdd, Mul and Div.
Kernel MakeSparseDenseCwise(const KernelNode& node);

Kernel MakeSparseAdd(const KernelNode& node);

// Serves SparseSparseMaximum and SparseSparseMinimum.
Kernel MakeSparseSparseExtremum(const KernelNode& node);

// Serves SparseReduceSum and SparseReduceMax, and the forms of both that give a sparse result.
Kernel MakeSparseReduce(const KernelNode& node);
Kernel MakeSparseSoftmax(const KernelNode& node);

// Serves SparseBincount and RaggedBincount.
Kernel MakeRowBincount(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_SPARSE_SPARSE_MATH_H_
