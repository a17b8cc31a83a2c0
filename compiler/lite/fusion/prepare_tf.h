// tfl-prepare-tf: replaces the groups of `tf` ops that spell one builtin with it, before they are
// legalised one by one. fusions.h lists them.
//
//   x * Relu6(x + 3) / 6   =>   "tfl.hard_swish"(x)

#ifndef WEIR_COMPILER_LITE_FUSION_PREPARE_TF_H_
#define WEIR_COMPILER_LITE_FUSION_PREPARE_TF_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreatePrepareTfPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FUSION_PREPARE_TF_H_
