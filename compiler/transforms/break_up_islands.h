// tf-executor-break-up-islands: gives each op of an island an island of its own.
//
// The order of side effects survives as control edges. A node that nothing uses is fetched, so that
// pruning keeps it.

#ifndef WEIR_COMPILER_TRANSFORMS_BREAK_UP_ISLANDS_H_
#define WEIR_COMPILER_TRANSFORMS_BREAK_UP_ISLANDS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateBreakUpIslandsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_BREAK_UP_ISLANDS_H_
