// Joins each send between devices with the recv of its channel.
//
//   %sent = send %x, %token {channel 1, pairs}
//   %y, %done = recv %sent {channel 1, pairs}     =>    %y = collective_permute %x {pairs}

#ifndef WEIR_COMPILER_BRIDGE_SPMD_TRANSFERS_H_
#define WEIR_COMPILER_BRIDGE_SPMD_TRANSFERS_H_

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::spmd {

// The two must be in one block, and what is received must not be used before it is sent. Any other
// transfer is left as it is.
void JoinTransfers(mlir::func::FuncOp function);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_TRANSFERS_H_
