// xla-legalize-tf: replaces the tf ops of each public function with stablehlo.
//
//   func @f(%x: tensor<?x4xf32>)       func @f(%x: tensor<?x4xf32, affine_map<()[s0] -> (s0, 4)>>)
//     "tf.Exp"(%x)                 ->    stablehlo.exponential %x
//
// Arguments must be ranked. An open dimension is given an example size, and what the result assumes
// of it is listed in `weir.guards`. Functions that are called are inlined, and then dropped.

#ifndef WEIR_COMPILER_BRIDGE_LEGALIZE_TF_H_
#define WEIR_COMPILER_BRIDGE_LEGALIZE_TF_H_

#include <memory>

#include "compiler/ops/op_table.h"
#include "compiler/transforms/pass.h"
#include "mlir/Pass/Pass.h"

namespace weir {

// `table` must outlive the pass.
std::unique_ptr<mlir::Pass> CreateLegalizeTfPass(const ops::OpTable& table);

// The same under another name, for a table whose lowerings differ.
std::unique_ptr<mlir::Pass> CreateLegalizeTfPass(const ops::OpTable& table,
                                                 PassDescription description);

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_LEGALIZE_TF_H_
