#include "runtime/api/c/devices.h"

#include <charconv>
#include <cstdint>
#include <sstream>
#include <vector>

#include "runtime/api/c/border.h"

struct TF_DeviceList {
  // Throws a Failure if there is no such device.
  const std::string& at(int index) const {
    weir::Require(index >= 0 && index < std::ssize(names), "index out of bounds");
    return names[index];
  }

  std::vector<std::string> names;
};

namespace weir::c {
namespace {

// What TensorFlow states for a CPU, whatever the machine has.
constexpr int64_t kNominalMemoryBytes = int64_t{256} << 20;

std::optional<std::string> ParseWord(std::string_view text) {
  Require(!text.empty(), "a part is empty");
  return text == "*" ? std::nullopt : std::optional(std::string(text));
}

std::optional<int> ParseNumber(std::string_view text) {
  if (text == "*") return std::nullopt;
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  Require(error == std::errc() && end == text.end() && number >= 0, "'", text, "' is no number");
  return number;
}

void ParsePart(std::string_view part, DeviceName& name) {
  const size_t colon = part.find(':');
  Require(colon != std::string_view::npos, "'", part, "' has no colon");
  const std::string_view key = part.substr(0, colon);
  const std::string_view value = part.substr(colon + 1);
  if (key == "job") {
    name.job = ParseWord(value);
  } else if (key == "replica") {
    name.replica = ParseNumber(value);
  } else if (key == "task") {
    name.task = ParseNumber(value);
  } else if (key == "device") {
    const size_t second_colon = value.find(':');
    name.type = ParseWord(value.substr(0, second_colon));
    if (second_colon != std::string_view::npos)
      name.id = ParseNumber(value.substr(second_colon + 1));
  } else {
    const bool is_cpu = key == "cpu" || key == kCpu;
    Require(is_cpu || key == "gpu" || key == "GPU", "'", key, "' is no part of a name");
    name.type = is_cpu ? kCpu : "GPU";
    name.id = ParseNumber(value);
  }
}

}  // namespace

DeviceName DeviceName::Parse(std::string_view text) {
  DeviceName name;
  const Status status = Capture([&] {
    std::istringstream parts{std::string(text)};
    for (std::string part; std::getline(parts, part, '/');) {
      if (!part.empty()) ParsePart(part, name);
    }
  });
  Require(status.ok(), "Malformed device specification '", text, "': ", status.message());
  return name;
}

std::optional<int> DeviceName::AsLocalCpu() const {
  const bool fits = job.value_or("localhost") == "localhost" && replica.value_or(0) == 0 &&
                    task.value_or(0) == 0 && (!type || type == kCpu);
  return fits ? std::optional(id.value_or(0)) : std::nullopt;
}

std::string ToString(const DeviceName& name) {
  std::string text;
  if (name.job) text += StrCat("/job:", *name.job);
  if (name.replica) text += StrCat("/replica:", *name.replica);
  if (name.task) text += StrCat("/task:", *name.task);
  if (name.type)
    text += StrCat("/device:", *name.type, ":", name.id ? std::to_string(*name.id) : "*");
  return text;
}

std::string CpuName(int id) { return StrCat(kLocalTask, "/device:", kCpu, ":", id); }

TF_DeviceList* NewDeviceList(int cpu_devices) {
  auto* list = new TF_DeviceList;
  for (int id = 0; id < cpu_devices; ++id) list->names.push_back(CpuName(id));
  return list;
}

}  // namespace weir::c

using namespace weir::c;  // NOLINT(google-build-using-namespace)

void TF_DeleteDeviceList(TF_DeviceList* list) { delete list; }

int TF_DeviceListCount(const TF_DeviceList* list) { return static_cast<int>(list->names.size()); }

const char* TF_DeviceListName(const TF_DeviceList* list, int index, TF_Status* status) {
  return Guard(status, [&] { return list->at(index).c_str(); });
}

const char* TF_DeviceListType(const TF_DeviceList* list, int index, TF_Status* status) {
  return TF_DeviceListName(list, index, status) != nullptr
             ? kCpu.data()
             : nullptr;  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* list, int index, TF_Status* status) {
  return TF_DeviceListName(list, index, status) != nullptr ? kNominalMemoryBytes : -1;
}

// A device never restarts, so any number that is its own and not zero will do.
uint64_t TF_DeviceListIncarnation(const TF_DeviceList* list, int index, TF_Status* status) {
  return TF_DeviceListName(list, index, status) != nullptr ? index + 1 : 0;
}
