// Rewrites what auto-clustering has left outside the clusters into the host dialect.
//
//   %y = "tf.Where"(%x) : (tensor<?xi1>) -> ...     =>     %y = host.execute "Where"(%x) {T = i1}
//
// Every tensor of those functions becomes a `!host.tensor`. The functions of the clusters stay.

#ifndef WEIR_COMPILER_BRIDGE_LOWER_TO_HOST_H_
#define WEIR_COMPILER_BRIDGE_LOWER_TO_HOST_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateLowerToHostPass();

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_LOWER_TO_HOST_H_
