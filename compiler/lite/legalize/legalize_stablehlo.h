// tfl-legalize-hlo: replaces the StableHLO of each public function with `tfl` ops, and drops the
// other functions. Shapes must be fixed.

#ifndef WEIR_COMPILER_LITE_LEGALIZE_LEGALIZE_STABLEHLO_H_
#define WEIR_COMPILER_LITE_LEGALIZE_LEGALIZE_STABLEHLO_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateLegalizeStablehloPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_LEGALIZE_LEGALIZE_STABLEHLO_H_
