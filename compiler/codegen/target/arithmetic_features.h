#ifndef WEIR_COMPILER_CODEGEN_TARGET_ARITHMETIC_FEATURES_H_
#define WEIR_COMPILER_CODEGEN_TARGET_ARITHMETIC_FEATURES_H_

#include <string>
#include <vector>

namespace weir::codegen {

struct Target;

// LLVM's names for the extensions that kernels generated for `target` may use. Defined in
// target.cc.
std::vector<std::string> ArithmeticFeatures(const Target& target);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_TARGET_ARITHMETIC_FEATURES_H_
