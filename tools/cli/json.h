// JSON for programs to read.

#ifndef WEIR_TOOLS_CLI_JSON_H_
#define WEIR_TOOLS_CLI_JSON_H_

#include <string>
#include <string_view>
#include <vector>

#include "llvm/Support/JSON.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

inline constexpr Flag kJson = {"--json", "", "print JSON instead of text"};

// A model's names are arbitrary bytes, while JSON holds only UTF-8.
inline std::string JsonText(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

// Writes `items` as an array of objects, whose attributes `write` adds.
template <typename Item>
void WriteObjects(llvm::json::OStream& json, llvm::StringRef key, const std::vector<Item>& items,
                  void (*write)(llvm::json::OStream&, const Item&)) {
  json.attributeArray(key, [&] {
    for (const Item& item : items) json.object([&] { write(json, item); });
  });
}

inline void WriteStrings(llvm::json::OStream& json, llvm::StringRef key,
                         const std::vector<std::string>& strings) {
  json.attributeArray(key, [&] {
    for (const std::string& text : strings) json.value(JsonText(text));
  });
}

// The text of the object whose attributes `write` adds, with a newline after it.
inline std::string JsonObject(llvm::function_ref<void(llvm::json::OStream&)> write,
                              int indent = 2) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  {
    llvm::json::OStream json(stream, indent);
    json.object([&] { write(json); });
  }
  return text + "\n";
}

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_JSON_H_
