// Makes ops that a runtime knows by name rather than by code.

#ifndef WEIR_COMPILER_LITE_BUILDER_CUSTOM_OP_H_
#define WEIR_COMPILER_LITE_BUILDER_CUSTOM_OP_H_

#include <string>

#include "compiler/lite/builder/builder.h"

namespace weir::lite {

// A FlexBuffers map, which is how most custom ops take their options. Values may be booleans,
// numbers, strings and lists of integers; any other is Unsupported.
std::string EncodeCustomOptions(llvm::ArrayRef<mlir::NamedAttribute> options);

Values CustomOp(Builder& builder, llvm::StringRef code, mlir::TypeRange results,
                mlir::ValueRange operands, llvm::StringRef options);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_BUILDER_CUSTOM_OP_H_
