// Gathers what `weir inspect` shows.

#ifndef WEIR_TOOLS_CLI_INSPECTION_H_
#define WEIR_TOOLS_CLI_INSPECTION_H_

#include <string>
#include <vector>

#include "compiler/formats/model.h"
#include "runtime/api/session.h"

namespace weir::cli {

// How one selection of the model would run, or why it cannot be imported.
struct Plan {
  // Empty if it is no signature.
  std::string signature;
  Result<ModelDescription> description;
  Selection selection;
};

struct Inspection {
  ModelSummary summary;
  // One for the user's selection. Without one, one for each signature or for the likely outputs.
  std::vector<Plan> plans;
};

// Throws a Failure if the model does not open, or if the user's selection is at fault.
Inspection Inspect(const std::string& path, const Selection& selection,
                   const SessionOptions& options);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_INSPECTION_H_
