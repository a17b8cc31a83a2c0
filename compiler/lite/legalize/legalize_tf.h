// tfl-legalize-tf: replaces each `tf` op that has a TensorFlow Lite form with it.
//
//   "tf.BiasAdd"(%x, %b)   =>   "tfl.add"(%x, %b) <{fused_activation_function = "NONE"}>
//
// An op that has no rule of its own goes through its StableHLO lowering. Assertions are dropped.
// Control flow and calls stay as they are, and so does an op that has no form: its `tfl.obstacle`
// says why.

#ifndef WEIR_COMPILER_LITE_LEGALIZE_LEGALIZE_TF_H_
#define WEIR_COMPILER_LITE_LEGALIZE_LEGALIZE_TF_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateLegalizeTfPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LEGALIZE_LEGALIZE_TF_H_
