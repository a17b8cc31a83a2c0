// The ops that exist only in files: control flow and reference variables, which are imported in
// another form or rewritten straight after.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_STRUCTURAL_OPS_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_STRUCTURAL_OPS_H_

#include <string_view>

#include "compiler/ops/signature.h"

namespace weir::formats {

// The inputs and outputs of such an op, or null.
const ops::Signature* FindStructuralOp(std::string_view op);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_STRUCTURAL_OPS_H_
