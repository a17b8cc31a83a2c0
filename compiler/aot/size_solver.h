// Finds sizes that satisfy conditions, by trying values near those of an example.

#ifndef WEIR_COMPILER_AOT_SIZE_SOLVER_H_
#define WEIR_COMPILER_AOT_SIZE_SOLVER_H_

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/aot/call_domain.h"

namespace weir::aot {

struct SizeProblem {
  // It satisfies `kept`.
  Dims example;
  // The least value of each size. A size with none may not change.
  std::vector<std::optional<int64_t>> least;
  std::span<const Condition> kept;
  Condition wanted;
  // Whether a solution is of any use.
  std::function<bool(const Dims&)> is_new;
};

// Sizes that satisfy both `kept` and `wanted`. The search changes one size at a time, together with
// those that equal it, so it can miss a solution.
std::optional<Dims> Solve(const SizeProblem& problem);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_SIZE_SOLVER_H_
