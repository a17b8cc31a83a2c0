// Writes StableHLO text that other compilers read.

#ifndef WEIR_COMPILER_FORMATS_PORTABLE_STABLEHLO_H_
#define WEIR_COMPILER_FORMATS_PORTABLE_STABLEHLO_H_

#include <string>

#include "mlir/IR/BuiltinOps.h"

namespace weir::formats {

// First rewrites `module`, whose shapes must be fixed: Weir's run-time checks and attributes are
// dropped, and constants are spelled out in place. Throws a Failure.
std::string PrintPortableStablehlo(mlir::ModuleOp module);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_PORTABLE_STABLEHLO_H_
