// Makes the ops of a function run on int8, in place.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_INTEGERS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_INTEGERS_H_

#include "compiler/lite/quantize/integer_plan.h"
#include "compiler/lite/quantize/options.h"

namespace weir::lite {

// The ops and their results remain, and only constants are replaced. Throws a Failure if an input
// or output that is to be integers has no range.
void QuantizeToIntegers(mlir::func::FuncOp function, const Evidence& evidence, const OpSet& kept,
                        Interface interface);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_INTEGERS_H_
