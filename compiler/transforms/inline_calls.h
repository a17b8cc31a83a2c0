// tf-inline-calls: replaces every call with its callee's ops, and drops the private functions that
// nothing uses any more.
//
// Unlike MLIR's `inline`, it simplifies nothing and takes time linear in its output. A call that
// leads to recursion stays. The functions of If, Case and While stay too, with their calls inlined.

#ifndef WEIR_COMPILER_TRANSFORMS_INLINE_CALLS_H_
#define WEIR_COMPILER_TRANSFORMS_INLINE_CALLS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateInlineCallsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_INLINE_CALLS_H_
