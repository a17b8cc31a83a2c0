#include "compiler/formats/mlir_text.h"

#include <array>
#include <climits>
#include <vector>

#include "compiler/formats/files/text_file.h"
#include "compiler/formats/mlir_limits.h"
#include "compiler/support/diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

namespace weir::formats {
namespace {

// The size of the tensor of booleans whose type `text` starts with, or else 0.
uint64_t BooleanCount(llvm::StringRef text) {
  if (!text.consume_front("\"> : tensor<")) return 0;
  uint64_t count = 1;
  for (uint64_t size = 0; !text.consumeInteger(/*Radix=*/10, size) && text.consume_front("x");) {
    count = llvm::SaturatingMultiply(count, size);
  }
  return text.starts_with("i1>") ? count : 0;
}

// Newer MLIR, such as JAX's, writes a byte for each boolean of a hexadecimal constant, where this
// one reads a bit. Blanks make up the length, so that places in the text stay as they are.
void PackBooleanConstants(std::string& text) {
  constexpr std::string_view kStart = "dense<\"0x";
  for (size_t at = text.find(kStart); at != std::string::npos; at = text.find(kStart, at)) {
    at += kStart.size();
    const llvm::StringRef rest = llvm::StringRef(text).substr(at);
    const llvm::StringRef digits = rest.take_while(llvm::isHexDigit);
    const uint64_t count = BooleanCount(rest.substr(digits.size()));
    if (count <= 1 || digits.size() % 2 != 0 || digits.size() / 2 != count) continue;

    std::vector<uint8_t> bits(llvm::divideCeil(count, CHAR_BIT));
    for (size_t i = 0; i < count; ++i) {
      if (digits.substr(2 * i, 2) != "00") bits[i / CHAR_BIT] |= 1U << (i % CHAR_BIT);
    }
    std::string packed = llvm::toHex(bits) + '"';
    packed.resize(digits.size() + 1, ' ');
    text.replace(at, packed.size(), packed);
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
  std::string text(WithoutByteOrderMark(contents));
  RequireModestText(text);
  PackBooleanConstants(text);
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
