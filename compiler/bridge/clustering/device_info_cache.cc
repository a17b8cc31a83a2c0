#include "compiler/bridge/clustering/device_info_cache.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"

namespace weir::clustering {
namespace {

// The parts that a name leaves out, or gives as "*", are the local defaults.
std::optional<std::string> SpellInFull(llvm::StringRef name) {
  std::string job = "localhost";
  std::string replica = "0";
  std::string task = "0";
  std::string type;
  std::string index = "0";
  const auto set = [](std::string& part, llvm::StringRef text) {
    if (!text.empty() && text != "*") part = text.str();
  };

  for (llvm::StringRef part : llvm::split(name, '/')) {
    if (part.consume_front("job:")) {
      set(job, part);
    } else if (part.consume_front("replica:")) {
      set(replica, part);
    } else if (part.consume_front("task:")) {
      set(task, part);
    } else if (part.consume_front("device:") || part.contains(':')) {
      const auto [kind, number] = part.split(':');
      set(type, kind.upper());
      set(index, number);
    } else if (!part.empty()) {
      return std::nullopt;
    }
  }
  if (type.empty()) return std::nullopt;
  return "/job:" + job + "/replica:" + replica + "/task:" + task + "/device:" + type + ":" + index;
}

}  // namespace

DeviceInfoCache::DeviceInfoCache(const std::vector<std::string>& available) {
  for (const std::string& name : available) Find(name);
  closed_ = !full_names_.empty();
}

std::optional<int> DeviceInfoCache::Find(std::string_view name) {
  auto known = by_spelling_.find(name);
  if (known == by_spelling_.end()) {
    known = by_spelling_.emplace(name, Intern(name)).first;
  }
  return known->second;
}

std::optional<int> DeviceInfoCache::Intern(std::string_view name) {
  const std::optional<std::string> full_name = SpellInFull(name);
  if (!full_name) return std::nullopt;

  const auto known = by_full_name_.find(*full_name);
  if (known != by_full_name_.end()) return known->second;
  if (closed_) return 0;

  const int device = static_cast<int>(full_names_.size());
  full_names_.push_back(*full_name);
  by_full_name_.emplace(*full_name, device);
  return device;
}

}  // namespace weir::clustering
