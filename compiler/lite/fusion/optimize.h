// tfl-optimize: fuses float `tfl` ops as LiteRT's kernels expect them, and merges equal ones.
// simplifications.h lists the rewrites.
//
//   relu(conv_2d(x, w, b) * s + t)   =>   conv_2d(x, w * s, b * s + t) {RELU}

#ifndef WEIR_COMPILER_LITE_FUSION_OPTIMIZE_H_
#define WEIR_COMPILER_LITE_FUSION_OPTIMIZE_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateOptimizePass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FUSION_OPTIMIZE_H_
