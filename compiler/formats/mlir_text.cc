#include "compiler/formats/mlir_text.h"

#include <array>

#include "compiler/formats/files/text_file.h"
#include "compiler/formats/mlir_limits.h"
#include "compiler/support/diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

namespace weir::formats {

bool LooksLikeMlir(std::string_view contents) {
  const std::string_view start = SkipComments(WithoutByteOrderMark(contents), "//");
  const bool starts_well =
      llvm::any_of(std::array{"module", "func.func", "\"builtin.module\"", "\"func.func\"", "!"},
                   [&](const char* word) { return start.starts_with(word); });
  // '#' starts an alias here, and a comment in a text GraphDef.
  const bool has_alias =
      start.starts_with('#') && start.find("func.func") != std::string_view::npos;
  return (starts_well || has_alias) && LooksLikeText(contents);
}

mlir::OwningOpRef<mlir::ModuleOp> ParseMlir(std::string_view contents, const std::string& path,
                                            mlir::MLIRContext& context) {
  // The parser needs a NUL after the text.
  const std::string text(WithoutByteOrderMark(contents));
  RequireModestText(text);
  const mlir::ParserConfig unverified(&context, /*verifyAfterParse=*/false);
  mlir::OwningOpRef<mlir::ModuleOp> module;
  ThrowIfError(CaptureDiagnostics(&context, [&] {
    module = mlir::parseSourceString<mlir::ModuleOp>(text, unverified, path);
    return mlir::success(static_cast<bool>(module));
  }));
  RequireModestShapes(*module);
  ThrowIfError(CaptureDiagnostics(&context, [&] { return mlir::verify(*module); }));
  return module;
}

}  // namespace weir::formats
