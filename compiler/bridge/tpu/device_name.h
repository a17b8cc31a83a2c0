// TensorFlow's names of devices, such as "/job:worker/replica:0/task:1/device:TPU:3".

#ifndef WEIR_COMPILER_BRIDGE_TPU_DEVICE_NAME_H_
#define WEIR_COMPILER_BRIDGE_TPU_DEVICE_NAME_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace weir::tpu {

// A part that the name leaves out, or gives as "*", is empty.
struct DeviceName {
  // Absent if `text` is no such name. The old spelling "/cpu:0" is one.
  static std::optional<DeviceName> Parse(llvm::StringRef text);

  std::string ToString() const;

  // The first CPU of the same task.
  DeviceName Host() const;

  std::string job;
  std::optional<int64_t> replica;
  std::optional<int64_t> task;
  std::string type;
  std::optional<int64_t> index;
};

// The N of "/device:TPU_REPLICATED_CORE:N", by which a graph puts an op on one core of each
// replica.
std::optional<int64_t> ReplicatedCore(llvm::StringRef device);

// Inside a `tf_device.replicate`, these stand for a core of the replica and for that core's host.
std::string CoreAlias(int64_t core);
std::string HostAlias(int64_t core);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_DEVICE_NAME_H_
