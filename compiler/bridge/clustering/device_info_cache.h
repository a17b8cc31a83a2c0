// Tells which device names mean the same device, parsing each name once.

#ifndef WEIR_COMPILER_BRIDGE_CLUSTERING_DEVICE_INFO_CACHE_H_
#define WEIR_COMPILER_BRIDGE_CLUSTERING_DEVICE_INFO_CACHE_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::clustering {

class DeviceInfoCache {
 public:
  // If `available` names any devices, then a name that is not among them stands
  // for the first: models often name a GPU that is not there.
  explicit DeviceInfoCache(const std::vector<std::string>& available = {});

  // Equal for all spellings of a device, such as "/cpu:0" and
  // "/job:localhost/replica:0/task:0/device:CPU:0". Nothing for a name that
  // picks no type of device, or is malformed.
  std::optional<int> Find(std::string_view name);

  // The device's name, spelled in full.
  const std::string& FullName(int device) const { return full_names_[device]; }

 private:
  std::optional<int> Intern(std::string_view name);

  std::map<std::string, std::optional<int>, std::less<>> by_spelling_;
  std::map<std::string, int> by_full_name_;
  std::vector<std::string> full_names_;
  bool closed_ = false;
};

}  // namespace weir::clustering

#endif  // WEIR_COMPILER_BRIDGE_CLUSTERING_DEVICE_INFO_CACHE_H_
