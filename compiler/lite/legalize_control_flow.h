// tfl-legalize-tf-while: replaces While with `tfl.while`, If with `tfl.if`, and Case with a chain
// of `tfl.if`.
//
//   "tf.While"(%x) <{cond = @c, body = @b}>   =>   "tfl.while"(%x) ({call @c}, {call @b})
//
// A condition of any type becomes a bool scalar. Private functions that nothing uses are erased.

#ifndef WEIR_COMPILER_LITE_LEGALIZE_CONTROL_FLOW_H_
#define WEIR_COMPILER_LITE_LEGALIZE_CONTROL_FLOW_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateLegalizeControlFlowPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LEGALIZE_CONTROL_FLOW_H_
