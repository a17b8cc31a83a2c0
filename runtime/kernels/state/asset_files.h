// The kernels that read files, which must lie in the model's folder.

#ifndef WEIR_RUNTIME_KERNELS_STATE_ASSET_FILES_H_
#define WEIR_RUNTIME_KERNELS_STATE_ASSET_FILES_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves InitializeTableFromTextFile and its V2.
Kernel MakeInitializeTableFromTextFile(const KernelNode& node);
Kernel MakeReadFile(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_STATE_ASSET_FILES_H_
