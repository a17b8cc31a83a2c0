// A cluster as a stablehlo program, which either engine can take.

#ifndef WEIR_COMPILER_DRIVER_LOWERED_CLUSTER_H_
#define WEIR_COMPILER_DRIVER_LOWERED_CLUSTER_H_

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "compiler/driver/call_pattern.h"
#include "runtime/core/run_context.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::driver {

// Rough times, good to a small factor.
struct CostEstimate {
  // As if each loop ran once.
  std::chrono::nanoseconds interpretation{0};
  std::chrono::nanoseconds compilation{0};
};

// Must not outlive the model that it comes from.
class LoweredCluster {
 public:
  // Takes over the module that holds `function`.
  LoweredCluster(std::string name, mlir::Operation* function, CallPattern pattern);
  LoweredCluster(const LoweredCluster&) = delete;
  LoweredCluster& operator=(const LoweredCluster&) = delete;
  ~LoweredCluster();

  const std::string& name() const { return name_; }
  mlir::Operation* function() const { return function_; }
  const CallPattern& pattern() const { return pattern_; }

  CostEstimate EstimateCost() const;

  // Runs it in the reference engine. Many threads may call at once.
  Result<std::vector<Tensor>> Interpret(std::span<const Tensor> arguments,
                                        const RunContext& context) const;

 private:
  std::string name_;
  mlir::Operation* function_;
  CallPattern pattern_;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_LOWERED_CLUSTER_H_
