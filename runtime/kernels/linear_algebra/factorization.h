// Ops that factor each matrix of a batch, in double precision whatever the dtype.
#ifndef WEIR_RUNTIME_KERNELS_LINEAR_ALGEBRA_FACTORIZATION_H_
#define WEIR_RUNTIME_KERNELS_LINEAR_ALGEBRA_FACTORIZATION_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeLu(const KernelNode& node);
Kernel MakeMatrixInverse(const KernelNode& node);
Kernel MakeMatrixSolve(const KernelNode& node);
Kernel MakeMatrixDeterminant(const KernelNode& node);
Kernel MakeLogMatrixDeterminant(const KernelNode& node);
Kernel MakeMatrixSolveLs(const KernelNode& node);
Kernel MakeQr(const KernelNode& node);

// The signs of singular vectors and eigenvectors are a free choice, and may not be TensorFlow's.
Kernel MakeSvd(const KernelNode& node);
Kernel MakeSelfAdjointEig(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_LINEAR_ALGEBRA_FACTORIZATION_H_
