// The reference engine: runs StableHLO one op at a time, as the specification words it.
//
// It folds constants and judges the compiled engine, so it shares no kernel with it. Every
// function here is safe to call from many threads, as long as nobody changes the IR meanwhile.

#ifndef WEIR_COMPILER_REFERENCE_INTERPRETER_H_
#define WEIR_COMPILER_REFERENCE_INTERPRETER_H_

#include <span>
#include <vector>

#include "runtime/core/run_context.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::reference {

// Runs `function`, a verified func.func that may call others in its module. Symbolic dimensions
// take their values from `arguments`. Fails if the arguments do not fit, if a check in the program
// fails (with the check's own message), or if `context` asks to stop.
Result<std::vector<Tensor>> Run(mlir::Operation* function, std::span<const Tensor> arguments,
                                const RunContext& context = {});

// The results of the one op `op`, were its operands `operands`. Fails for an op whose regions use
// values from outside it (constants aside), or whose results depend on the function's symbols.
Result<std::vector<Tensor>> Evaluate(mlir::Operation* op, std::span<const Tensor> operands,
                                     const RunContext& context = {});

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_INTERPRETER_H_
