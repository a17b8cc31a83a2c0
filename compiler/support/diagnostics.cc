#include "compiler/support/diagnostics.h"

#include <string>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"

namespace weir {
namespace {

// Passes name their node themselves, but verifiers and parsers leave that to the location.
std::string Describe(const mlir::Diagnostic& diagnostic) {
  std::string message = diagnostic.str();
  if (message.starts_with("node '")) return message;
  if (const auto node = diagnostic.getLocation()->findInstanceOf<mlir::NameLoc>()) {
    return StrCat("node '", node.getName().strref(), "': ", message);
  }
  if (const auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>()) {
    return StrCat("line ", place.getLine(), ", column ", place.getColumn(), ": ", message);
  }
  return message;
}

}  // namespace

Status CaptureDiagnostics(mlir::MLIRContext* context,
                          llvm::function_ref<mlir::LogicalResult()> action) {
  std::string error;
  const mlir::ScopedDiagnosticHandler handler(context, [&](mlir::Diagnostic& report) {
    if (error.empty() && report.getSeverity() == mlir::DiagnosticSeverity::Error) {
      error = Describe(report);
    }
    return mlir::success();
  });
  if (mlir::succeeded(action())) return {};
  if (error.empty()) return {StatusCode::kInternal, "a pass failed without saying why"};
  return {StatusCode::kInvalidArgument, error};
}

}  // namespace weir
