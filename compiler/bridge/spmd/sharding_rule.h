// Which dimensions of an op's operands and results are cut together.
//
// A rule reads like an einsum: a matrix product is (i, k), (k, j) -> (i, j), where each letter is a
// factor and k is reduced. Propagation and partitioning know an op by its rule.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_SHARDING_RULE_H_
#define WEIR_COMPILER_BRIDGE_SPMD_SHARDING_RULE_H_

#include <cstdint>
#include <vector>

#include "compiler/bridge/spmd/tiling.h"
#include "mlir/IR/Operation.h"

namespace weir::spmd {

struct ShardingRule {
  // In place of a factor: the op needs all of this dimension.
  static constexpr int64_t kWhole = -1;

  struct Factor {
    // Whether cutting it leaves each partition with a partial result.
    bool is_reduced = false;
    // If positive, the number of parts must divide this.
    int64_t units = 0;

    bool Admits(const Split& split) const { return units % split.parts == 0; }
  };

  struct Term {
    mlir::Value value;
    // For each dimension.
    Ints factors;

    // Its tiling, given a split for each factor.
    Tiling TilingUnder(const Tiling& splits) const;
  };

  std::vector<Factor> factors;
  std::vector<Term> operands;
  std::vector<Term> results;
};

// Throws Failure unless the value is a tensor of static shape.
Ints ShapeOf(mlir::Value value);

// An op that is not known here has no factors, and so is computed whole.
ShardingRule RuleOf(mlir::Operation* op);

// For a loop or a branch, one rule for each result, which ties it to the values that become it.
// For any other op, its own rule.
std::vector<ShardingRule> RulesOf(mlir::Operation* op);

// Dimensions that a reshape turns into one another: [begin, end) before and after, neither of
// which begins with a size of 1.
struct ReshapeGroup {
  int64_t from_begin;
  int64_t from_end;
  int64_t to_begin;
  int64_t to_end;
};
std::vector<ReshapeGroup> ReshapeGroups(const Ints& from, const Ints& to);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_SHARDING_RULE_H_
