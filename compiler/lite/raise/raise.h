// tfl-raise-to-tf: writes a TensorFlow Lite model with `tf` ops, so that it can be compiled.
//
//   tfl.add(%a, %b) {fused_activation_function = "RELU"}    =>    tf.Relu(tf.AddV2(%a, %b))
//
// A quantised tensor becomes the integers that store it. Products of 8-bit tensors stay in
// integers, as do their sums and the ops that move them; any other op on them goes through floats.

#ifndef WEIR_COMPILER_LITE_RAISE_RAISE_H_
#define WEIR_COMPILER_LITE_RAISE_RAISE_H_

#include <memory>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "runtime/core/status.h"

namespace weir::lite {

// Takes a verified module. Its public functions keep their names, and name their inputs and outputs
// in `tf.entry_function`. If the model has state, a new @init must run once before any of them.
//
// A custom op that Weir does not know becomes an unknown `tf` op, "TFLite.CODE". After an error the
// module is unspecified.
Status RaiseToTensorFlow(mlir::ModuleOp module);

std::unique_ptr<mlir::Pass> CreateRaiseToTensorFlowPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_RAISE_RAISE_H_
