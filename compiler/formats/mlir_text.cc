#include "compiler/formats/mlir_text.h"

#include <algorithm>
#include <array>

#include "compiler/formats/files/text_file.h"
#include "compiler/support/diagnostics.h"
#include "mlir/Parser/Parser.h"

namespace weir::formats {
namespace {

// MLIR's parser recurses once for each bracket, and has no limit of its own.
void RequireShallow(std::string_view text) {
  constexpr int kDeepestNesting = 500;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (text.substr(at, 2) == "//") {
      at = std::min(text.size(), text.find('\n', at));
    } else if (text.substr(at, 2) == "->") {
      ++at;
    } else if (c == '(' || c == '[' || c == '{' || c == '<') {
      Require(++depth <= kDeepestNesting, "it nests more than ", kDeepestNesting, " brackets");
    } else if (c == ')' || c == ']' || c == '}' || c == '>') {
      depth = std::max(0, depth - 1);
    }
  }
}

}  // namespace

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
  RequireShallow(text);
  mlir::OwningOpRef<mlir::ModuleOp> module;
  ThrowIfError(CaptureDiagnostics(&context, [&] {
    module = mlir::parseSourceString<mlir::ModuleOp>(text, &context, path);
    return mlir::success(static_cast<bool>(module));
  }));
  return module;
}

}  // namespace weir::formats
