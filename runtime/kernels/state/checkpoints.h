// The ops of a model's own saver. They work only in folders that the user allows.

#ifndef WEIR_RUNTIME_KERNELS_STATE_CHECKPOINTS_H_
#define WEIR_RUNTIME_KERNELS_STATE_CHECKPOINTS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeSave(const KernelNode& node);
Kernel MakeRestore(const KernelNode& node);
Kernel MakeMergeCheckpoints(const KernelNode& node);
Kernel MakeShardedFilename(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_CHECKPOINTS_H_
