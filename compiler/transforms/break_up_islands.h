// tf-executor-break-up-islands: gives each op of an island an island of its own.
//
// The order of side effects survives as control edges. A node that nothing uses is fetched, so that
// pruning keeps it.

#ifndef WEIR_COMPILER_TRANSFORMS_BREAK_UP_ISLANDS_H_
#define WEIR_COMPILER_TRANSFORMS_BREAK_UP_ISLANDS_H_

#include <cstdint>
#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

enum class ControlEdges : uint8_t {
  // As in TensorFlow, a user of an island's outputs waits for all its ops.
  kTensorFlows,
  // The option `fewest-edges`: it waits only for what it uses, and the graph's fetch for the rest.
  // Two parameters of a private function may then be one variable.
  kFewest,
};

std::unique_ptr<mlir::Pass> CreateBreakUpIslandsPass();
std::unique_ptr<mlir::Pass> CreateBreakUpIslandsWithEdgesPass(ControlEdges edges);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_BREAK_UP_ISLANDS_H_
