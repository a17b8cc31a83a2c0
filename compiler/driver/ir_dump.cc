#include "compiler/driver/ir_dump.h"

#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/Operation.h"
#include "runtime/core/status.h"

namespace weir::driver {
namespace {

constexpr int kMaxPrintedElements = 64;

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

  const std::string path = llvm::formatv("{0}/{1,0+3}-{2}", folder_, (*count_)++, file_name);
  std::error_code error;
  llvm::raw_fd_ostream file(path, error);
  if (!error) {
    file << text;
    file.close();
    error = file.error();
  }
  // Otherwise the stream ends the process.
  file.clear_error();
  Require(!error, "cannot write ", path, ": ", error.message());
}

}  // namespace weir::driver
