// Says where in the model an op comes from, for messages.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_SITE_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_SITE_H_

#include <string>

#include "mlir/IR/Operation.h"

namespace weir::stablehlo {

// "node 'dense/MatMul' (stablehlo.dot_general)", or "line 12 (stablehlo.add)", or the bare name,
// as far as the op's location tells. A custom call goes by the name of its target.
std::string SiteOf(mlir::Operation* op);

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_SITE_H_
