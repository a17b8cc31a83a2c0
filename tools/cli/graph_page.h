// The page that `weir inspect --html` writes.

#ifndef WEIR_TOOLS_CLI_GRAPH_PAGE_H_
#define WEIR_TOOLS_CLI_GRAPH_PAGE_H_

#include <string>

#include "compiler/formats/selection.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

inline constexpr Flag kHtml = {"--html", "FILE",
                               "draw the graph, with its shapes, clusters and profile, as a page"};
inline constexpr Flag kNoProfile = {"--no-profile", "", "do not run the model for that page"};

// One self-contained page. If the model does not run, the page says why in place of a profile.
// Throws a Failure if it cannot be imported.
std::string GraphPage(const Arguments& arguments, const Selection& selection);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_GRAPH_PAGE_H_
