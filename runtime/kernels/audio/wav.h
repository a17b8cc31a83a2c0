// WAV files of 16-bit PCM samples.
#ifndef WEIR_RUNTIME_KERNELS_AUDIO_WAV_H_
#define WEIR_RUNTIME_KERNELS_AUDIO_WAV_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeDecodeWav(const KernelNode& node);
Kernel MakeEncodeWav(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_AUDIO_WAV_H_
