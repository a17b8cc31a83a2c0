// Makes a model's weights smaller, and leaves its activations in float32. It needs no samples.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_WEIGHTS_H_
#define WEIR_COMPILER_LITE_QUANTIZE_WEIGHTS_H_

#include "llvm/ADT/DenseSet.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::lite {

using OpSet = llvm::DenseSet<mlir::Operation*>;

// Both leave the operands of `kept` as they are, and constants too small to matter.

// Stores constants as float16, but for those that it cannot hold.
void StoreWeightsAsFloat16(mlir::func::FuncOp function, const OpSet& kept);

// Stores the weights of layers and the tables of gathers as int8. LiteRT then quantises a layer's
// input on each run, by its own range.
void StoreWeightsAsInt8(mlir::func::FuncOp function, const OpSet& kept);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_WEIGHTS_H_
