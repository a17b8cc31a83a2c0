#include "compiler/dialect/stablehlo/site.h"

#include "compiler/dialect/stablehlo/ops.h"
#include "mlir/IR/Location.h"
#include "runtime/core/text.h"

namespace weir::stablehlo {

std::string SiteOf(mlir::Operation* op) {
  auto call = llvm::dyn_cast<CustomCallOp>(op);
  const std::string_view name = call ? call.call_target_name() : op->getName().getStringRef();
  if (auto node = op->getLoc()->findInstanceOf<mlir::NameLoc>()) {
    return StrCat("node '", node.getName().str(), "' (", name, ")");
  }
  if (auto position = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>()) {
    return StrCat("line ", position.getLine(), " (", name, ")");
  }
  return std::string(name);
}

}  // namespace weir::stablehlo
