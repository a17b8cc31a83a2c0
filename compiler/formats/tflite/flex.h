// TensorFlow's own ops, which a TensorFlow Lite file carries as custom operators named "Flex...".

#ifndef WEIR_COMPILER_FORMATS_TFLITE_FLEX_H_
#define WEIR_COMPILER_FORMATS_TFLITE_FLEX_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "mlir/IR/Builders.h"

namespace weir::tflite {

inline constexpr std::string_view kFlexPrefix = "Flex";

// Makes the `tf` op whose node is in `options`. Throws a Failure.
mlir::Operation* ReadFlexOp(mlir::OpBuilder& builder, mlir::Location location,
                            std::span<const uint8_t> options, mlir::TypeRange results,
                            mlir::ValueRange operands);

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_FLEX_H_
