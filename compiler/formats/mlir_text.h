// Recognises and parses MLIR text.

#ifndef WEIR_COMPILER_FORMATS_MLIR_TEXT_H_
#define WEIR_COMPILER_FORMATS_MLIR_TEXT_H_

#include <string>
#include <string_view>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace weir::formats {

bool LooksLikeMlir(std::string_view contents);

// The module is verified, and its locations name `path`. Throws a Failure.
mlir::OwningOpRef<mlir::ModuleOp> ParseMlir(std::string_view contents, const std::string& path,
                                            mlir::MLIRContext& context);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_MLIR_TEXT_H_
