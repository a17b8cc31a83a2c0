// Random tensors that equal TensorFlow's for equal seeds.
//
// Each factory serves three forms of an op. The stateful one has the attributes `seed` and `seed2`,
// goes on along its stream at each call, and draws a seed if both are 0. The stateless ones take a
// `seed` input, or `key`, `counter` and `alg`.
#ifndef WEIR_RUNTIME_KERNELS_RANDOM_SAMPLING_H_
#define WEIR_RUNTIME_KERNELS_RANDOM_SAMPLING_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

Kernel MakeRandomUniform(const KernelNode& node);
Kernel MakeRandomNormal(const KernelNode& node);
Kernel MakeTruncatedNormal(const KernelNode& node);
Kernel MakeRandomUniformInt(const KernelNode& node);
Kernel MakeRandomUniformFullInt(const KernelNode& node);
Kernel MakeRandomShuffle(const KernelNode& node);
Kernel MakeMultinomial(const KernelNode& node);

// StatelessRandomGetKeyCounter, StatelessRandomGetKeyCounterAlg and StatelessRandomGetAlg.
Kernel MakeKeyAndCounter(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_RANDOM_SAMPLING_H_
