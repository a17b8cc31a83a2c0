// The flags that every command has: which part of the model, and how to run it.

#ifndef WEIR_TOOLS_CLI_MODEL_FLAGS_H_
#define WEIR_TOOLS_CLI_MODEL_FLAGS_H_

#include "compiler/formats/selection.h"
#include "runtime/api/session_options.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

FlagGroup SelectionFlags();
// Without its feeds, which the inputs name.
Selection SelectionOf(const Arguments& arguments);

FlagGroup EngineFlags();
SessionOptions SessionOptionsOf(const Arguments& arguments);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_MODEL_FLAGS_H_
