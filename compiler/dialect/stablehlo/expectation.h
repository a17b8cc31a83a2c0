// The ways in which a program states what a value should be: the ops of the check dialect, and
// custom calls of the same names.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_EXPECTATION_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_EXPECTATION_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/Operation.h"

namespace weir::stablehlo {

// Operand 0 is the actual value. Complex numbers are compared part by part.
struct Expectation {
  enum class Kind : uint8_t {
    kEqual,        // As by compare EQ, so never for NaN.
    kAlmostEqual,  // Equal, both NaN, or at most `tolerance` apart.
    kClose,        // From `min_ulps` to `max_ulps` floats apart, where two NaNs are 0 apart.
  };

  llvm::StringRef name;  // Such as "check.expect_eq".
  Kind kind;
  mlir::ElementsAttr expected = {};  // If null, operand 1 is the expected value.
  double tolerance = 0;
  uint64_t min_ulps = 0;
  uint64_t max_ulps = 0;
};

// Absent if `op` states no expectation.
std::optional<Expectation> ExpectationOf(mlir::Operation* op);

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_EXPECTATION_H_
