#include "compiler/driver/ir_dump.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "compiler/formats/files/output_file.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/Operation.h"
#include "runtime/core/status.h"

namespace weir::driver {
namespace {

constexpr int kMaxPrintedElements = 64;
constexpr size_t kLongestName = 200;

}  // namespace

IrDump::IrDump(std::string folder) : folder_(std::move(folder)) {
  if (!enabled()) return;
  const std::error_code error = llvm::sys::fs::create_directories(folder_);
  Require(!error, "cannot make the folder ", folder_, ": ", error.message());
}

void IrDump::Write(std::string_view stage, mlir::Operation* ir) const {
  if (!enabled()) return;

  std::string text;
  llvm::raw_string_ostream stream(text);
  ir->print(stream, mlir::OpPrintingFlags()
                        .elideLargeElementsAttrs(kMaxPrintedElements)
                        .elideLargeResourceString(0)
                        .enableDebugInfo()
                        .useLocalScope()
                        .assumeVerified());
  WriteText(StrCat(stage, ".mlir"), text + "\n");
}

void IrDump::WriteText(std::string_view file_name, std::string_view text) const {
  if (!enabled()) return;

  // Part of the name comes from the model.
  std::string name(file_name.substr(file_name.size() - std::min(file_name.size(), kLongestName)));
  std::ranges::replace_if(name, [](char c) { return c == '/' || !llvm::isPrint(c); }, '_');
  formats::WriteFile(llvm::formatv("{0}/{1,0+3}-{2}", folder_, (*count_)++, name), text);
}

}  // namespace weir::driver
