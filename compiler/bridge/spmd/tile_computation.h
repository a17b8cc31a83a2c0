// Computes one op on tiles.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_TILE_COMPUTATION_H_
#define WEIR_COMPILER_BRIDGE_SPMD_TILE_COMPUTATION_H_

#include <vector>

#include "compiler/bridge/spmd/resharding.h"
#include "compiler/bridge/spmd/sharding_rule.h"
#include "compiler/builder/emitter.h"
#include "mlir/IR/IRMapping.h"

namespace weir::spmd {

struct TileComputation {
  mlir::Operation* op;
  const ShardingRule& rule;
  // For each factor of the rule.
  Tiling splits;
  // With the tilings that those splits give them.
  std::vector<Tile> operands;
  // The tiling that the first result should have in the end, as a hint.
  Tiling wanted;
  // The new value for each that the op's regions use from outside.
  mlir::IRMapping captures;
};

// Emits the op for each partition's tiles, with the halos that it needs before, and the combination
// of partial results after. Throws Failure.
std::vector<Tile> ComputeTiles(TileComputation computation, hlo::Emitter& emitter,
                               Resharder& resharder);

// Throws Failure if the builder does not know the value's element type.
hlo::ArrayType TileType(mlir::Value value, const Tiling& tiling);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_TILE_COMPUTATION_H_
