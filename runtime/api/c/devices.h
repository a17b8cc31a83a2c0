// The names of devices.

#ifndef WEIR_RUNTIME_API_C_DEVICES_H_
#define WEIR_RUNTIME_API_C_DEVICES_H_

#include <optional>
#include <string>
#include <string_view>

#include "tensorflow/c/c_api.h"

namespace weir::c {

inline constexpr std::string_view kCpu = "CPU";
inline constexpr std::string_view kLocalTask = "/job:localhost/replica:0/task:0";

// A name of which any part may be missing.
struct DeviceName {
  // Takes "/job:a/replica:0/task:0/device:CPU:0", "/cpu:0" and the like. Throws a Failure.
  static DeviceName Parse(std::string_view text);

  bool is_complete() const { return job && replica && task && type && id; }

  // The number of the CPU of this process that it may stand for.
  std::optional<int> AsLocalCpu() const;

  std::optional<std::string> job;
  std::optional<int> replica;
  std::optional<int> task;
  std::optional<std::string> type;
  std::optional<int> id;
};

std::string ToString(const DeviceName& name);

// The complete name.
std::string CpuName(int id);

TF_DeviceList* NewDeviceList(int cpu_devices);

}  // namespace weir::c

#endif  // WEIR_RUNTIME_API_C_DEVICES_H_
