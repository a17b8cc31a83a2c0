// The ops on quantized tensors that can be computed on their integers.

#ifndef WEIR_COMPILER_EXPAND_QUANTIZED_ARITHMETIC_H_
#define WEIR_COMPILER_EXPAND_QUANTIZED_ARITHMETIC_H_

#include <optional>

#include "compiler/expand/rewriter.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace weir::expand {

// The stored result of `op`, whose operands and only result had these types, none of them null. It
// serves products of 8-bit tensors, sums of tensors of one scale, and choices among tensors of one
// type. Only a change of scale goes through floats.
std::optional<hlo::Array> ComputeOnIntegers(Original& op,
                                            llvm::ArrayRef<mlir::quant::QuantizedType> operands,
                                            mlir::quant::QuantizedType result);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_QUANTIZED_ARITHMETIC_H_
