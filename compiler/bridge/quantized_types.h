// convert-tf-quant-ops-to-stablehlo: as xla-legalize-tf, but the UniformQuantized ops become
// stablehlo ops on quantised types.
//
//   "tf.UniformQuantize"(%x, %scale, %zero)
//     ->  stablehlo.uniform_quantize %x : tensor<4xf32> -> tensor<4x!quant.uniform<i8:f32, 0.5:3>>
//
// Any other op sees the stored integers, through a bitcast_convert. An op whose scales or zero
// points are not constants has no such type, and becomes integer arithmetic at once;
// stablehlo-legalize-quant-to-math does that for the rest.

#ifndef WEIR_COMPILER_BRIDGE_QUANTIZED_TYPES_H_
#define WEIR_COMPILER_BRIDGE_QUANTIZED_TYPES_H_

#include <memory>

#include "compiler/ops/op_table.h"
#include "mlir/Pass/Pass.h"

namespace weir {

// The built-in ops, with those lowerings. Built on first use, and never changed or destroyed.
const ops::OpTable& OpsOnQuantizedTypes();

std::unique_ptr<mlir::Pass> CreateQuantizedTypesPass();

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_QUANTIZED_TYPES_H_
