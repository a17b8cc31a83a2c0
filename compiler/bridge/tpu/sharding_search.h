// Finds the sharding that a computation states for one of its arguments or results.

#ifndef WEIR_COMPILER_BRIDGE_TPU_SHARDING_SEARCH_H_
#define WEIR_COMPILER_BRIDGE_TPU_SHARDING_SEARCH_H_

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Value.h"

namespace weir::tpu {

// Both look for the nearest XlaSharding op, or op that is placed on one core, through elementwise
// ops, calls and loops. They give a sharding in either of its encodings, or null.
mlir::StringAttr ShardingOfUses(mlir::Value argument, mlir::SymbolTableCollection& symbols);
mlir::StringAttr ShardingOfSource(mlir::Value result, mlir::SymbolTableCollection& symbols);

mlir::StringAttr MaximalSharding(mlir::MLIRContext* context, int64_t core);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_SHARDING_SEARCH_H_
