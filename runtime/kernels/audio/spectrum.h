// Features of sound: the short-time Fourier transform, and mel-frequency cepstral coefficients.
#ifndef WEIR_RUNTIME_KERNELS_AUDIO_SPECTRUM_H_
#define WEIR_RUNTIME_KERNELS_AUDIO_SPECTRUM_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeAudioSpectrogram(const KernelNode& node);
Kernel MakeMfcc(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_AUDIO_SPECTRUM_H_
