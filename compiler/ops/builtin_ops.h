// The table of all the ops that come with Weir.

#ifndef WEIR_COMPILER_OPS_BUILTIN_OPS_H_
#define WEIR_COMPILER_OPS_BUILTIN_OPS_H_

#include "compiler/ops/op_table.h"

namespace weir::ops {

// Built on first use, and never changed or destroyed.
const OpTable& BuiltinOps();

// The same ops in a new table, which may be given more.
OpTable MakeBuiltinOps();

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_BUILTIN_OPS_H_
