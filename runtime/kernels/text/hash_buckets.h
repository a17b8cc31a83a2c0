// Kernels that hash strings and tensors exactly as TensorFlow does.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_HASH_BUCKETS_H_
#define WEIR_RUNTIME_KERNELS_TEXT_HASH_BUCKETS_H_

#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// Serves StringToHashBucket, StringToHashBucketFast and StringToHashBucketStrong.
Kernel MakeStringToHashBucket(const KernelNode& node);
Kernel MakeFingerprint(const KernelNode& node);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_HASH_BUCKETS_H_
