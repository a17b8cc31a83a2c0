// The small edits of a `tfl` function that all kinds of quantisation make.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_CONVERSIONS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_CONVERSIONS_H_

#include <optional>

#include "compiler/lite/quantize/scheme.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "runtime/core/tensor.h"

namespace weir::lite {

// `value` in `scheme`, or without one in float32. It makes an op only if the type changes.
mlir::Value Convert(mlir::OpBuilder& builder, mlir::Value value,
                    const std::optional<Scheme>& scheme);

// Changes the element type alone.
void Retype(mlir::Value value, const Scheme& scheme);

// A constant of the float32 `real`, rounded to `scheme`.
mlir::Value QuantizedConstant(mlir::OpBuilder& builder, mlir::Location location, const Tensor& real,
                              const Scheme& scheme);

// Erases the constants and conversions that nothing uses, and makes the function's type say what
// its block takes and returns.
void Tidy(mlir::func::FuncOp function);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_CONVERSIONS_H_
