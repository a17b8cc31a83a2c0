// Lets the target of a copy share its source's memory where the source is not
// needed again. An update of a loop's variable so happens in place.

#ifndef WEIR_COMPILER_CODEGEN_PASSES_ELIDE_COPIES_H_
#define WEIR_COMPILER_CODEGEN_PASSES_ELIDE_COPIES_H_

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

void ElideCopies(Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_PASSES_ELIDE_COPIES_H_
