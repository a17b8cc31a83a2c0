// Cuts a tensor into the tiles of a sharding, and joins them again, with `tf` ops on the host.

#ifndef WEIR_COMPILER_BRIDGE_TPU_TILING_H_
#define WEIR_COMPILER_BRIDGE_TPU_TILING_H_

#include "compiler/bridge/sharding/sharding.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {

// The sharding is tiled, and for no more dimensions than the tensor has. All tiles have one shape:
// a dimension that does not divide is padded, if the whole shape is known. Tiles are in row-major
// order, each once.

mlir::Type TileType(mlir::Type whole, const Sharding& sharding);

// Reports a dimension that does not divide and cannot be padded.
mlir::FailureOr<Values> SplitIntoTiles(TfBuilder& builder, mlir::Value whole,
                                       const Sharding& sharding);

mlir::Value JoinTiles(TfBuilder& builder, Values tiles, const Sharding& sharding, mlir::Type whole);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_TILING_H_
