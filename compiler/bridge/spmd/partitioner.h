// Turns a program on whole tensors into the one program that every partition runs on its tiles.
//
//   %y = dot %x, %w : (4x6, 6x8) -> 4x8         %p = dot %x, %w : (4x3, 3x8) -> 4x8
//   with the dimension of 6 cut in two    =>    %y = all_reduce %p

#ifndef WEIR_COMPILER_BRIDGE_SPMD_PARTITIONER_H_
#define WEIR_COMPILER_BRIDGE_SPMD_PARTITIONER_H_

#include <vector>

#include "compiler/bridge/sharding/sharding.h"
#include "compiler/bridge/spmd/propagation.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "runtime/collectives/grid.h"

namespace weir::spmd {

struct PartitionedProgram {
  // Holds only `main`, whose arguments and results are tiles.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp main;

  // Each is replicated, or tiled over all partitions.
  std::vector<Sharding> argument_shardings;
  std::vector<Sharding> result_shardings;
  // Of the whole results.
  std::vector<Ints> result_shapes;
};

// The function of `tilings` has static shapes, and no calls or tuples. It is left as it is. Throws
// a Failure that names the op at fault.
PartitionedProgram Partition(const Tilings& tilings, collectives::Grid grid);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_PARTITIONER_H_
