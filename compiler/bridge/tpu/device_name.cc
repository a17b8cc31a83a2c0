#include "compiler/bridge/tpu/device_name.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace weir::tpu {
namespace {

using llvm::StringRef;

bool ParseNumber(StringRef text, std::optional<int64_t>& number) {
  if (text == "*") return true;
  uint32_t value = 0;
  if (text.getAsInteger(/*Radix=*/10, value)) return false;
  number = value;
  return true;
}

bool ParseWord(StringRef text, std::string& word) {
  if (text == "*") return true;
  word = text.str();
  return !text.empty() && llvm::isAlpha(text.front()) &&
         llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

bool ParsePart(StringRef part, DeviceName& name) {
  if (part.consume_front("job:")) return ParseWord(part, name.job);
  if (part.consume_front("replica:")) return ParseNumber(part, name.replica);
  if (part.consume_front("task:")) return ParseNumber(part, name.task);

  const bool is_spelled_out = part.consume_front("device:");
  const auto [type, index] = part.split(':');
  if (is_spelled_out) {
    return ParseWord(type, name.type) && (type == part || ParseNumber(index, name.index));
  }
  name.type = type.upper();
  return (name.type == "CPU" || name.type == "GPU") && ParseNumber(index, name.index);
}

}  // namespace

std::optional<DeviceName> DeviceName::Parse(StringRef text) {
  DeviceName name;
  if (text.empty() || text == "/") return name;
  if (!text.consume_front("/")) return std::nullopt;
  for (const StringRef part : llvm::split(text, '/')) {
    if (!ParsePart(part, name)) return std::nullopt;
  }
  return name;
}

std::string DeviceName::ToString() const {
  std::string text;
  if (!job.empty()) text += "/job:" + job;
  if (replica) text += "/replica:" + std::to_string(*replica);
  if (task) text += "/task:" + std::to_string(*task);
  if (!type.empty()) text += "/device:" + type + ":" + (index ? std::to_string(*index) : "*");
  return text;
}

DeviceName DeviceName::Host() const {
  return {.job = job, .replica = replica, .task = task, .type = "CPU", .index = 0};
}

std::optional<int64_t> ReplicatedCore(StringRef device) {
  const std::optional<DeviceName> name = DeviceName::Parse(device);
  if (!name || name->type != "TPU_REPLICATED_CORE") return std::nullopt;
  return name->index.value_or(0);
}

std::string CoreAlias(int64_t core) { return "TPU_REPLICATED_CORE_" + std::to_string(core); }

std::string HostAlias(int64_t core) { return "TPU_REPLICATED_HOST_" + std::to_string(core); }

}  // namespace weir::tpu
