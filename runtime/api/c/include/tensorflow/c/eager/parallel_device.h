// A custom device whose tensors have one component on each of several other devices. TensorFlow has
// it too, but not in its C library.
//
// An op on it runs once on each device, and three ops are special:
//
//   TPUReplicatedInput    packs one tensor for each device into one parallel tensor
//   TPUReplicatedOutput   unpacks one
//   DeviceID              makes a parallel int32 scalar that is 0 on the first device, and so on
//
// An ordinary tensor that is an input, or is copied to the device, is the same in every component.
// CollectiveReduce combines the components, also inside a function. A size that differs between the
// components reads as -1, and asking for the shape of components of different ranks is an error.

#ifndef WEIR_TENSORFLOW_C_EAGER_PARALLEL_DEVICE_H_
#define WEIR_TENSORFLOW_C_EAGER_PARALLEL_DEVICE_H_

#include "tensorflow/c/eager/c_api_experimental.h"

#ifdef __cplusplus
extern "C" {
#endif

// `name` is as for TFE_RegisterCustomDevice. The others may be parallel devices themselves.
void TFE_RegisterParallelDevice(TFE_Context* context, const char* name,
                                const char* const* underlying_devices, int count,
                                TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_EAGER_PARALLEL_DEVICE_H_
