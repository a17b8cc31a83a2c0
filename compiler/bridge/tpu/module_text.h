// The modules that some ops carry in an attribute, as text.

#ifndef WEIR_COMPILER_BRIDGE_TPU_MODULE_TEXT_H_
#define WEIR_COMPILER_BRIDGE_TPU_MODULE_TEXT_H_

#include <string>

#include "mlir/IR/BuiltinOps.h"

namespace weir::tpu {

// With locations, and with nothing left out whatever the flags of the program say.
inline std::string ModuleText(mlir::ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  mlir::OpPrintingFlags flags;
  flags.enableDebugInfo().printGenericOpForm(false).elideLargeElementsAttrs(INT64_MAX);
  module.print(stream, flags.elideLargeResourceString(INT64_MAX));
  return text;
}

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_MODULE_TEXT_H_
