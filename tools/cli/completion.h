// Scripts that teach a shell the commands and their flags.

#ifndef WEIR_TOOLS_CLI_COMPLETION_H_
#define WEIR_TOOLS_CLI_COMPLETION_H_

#include <span>
#include <string>

#include "tools/cli/command.h"

namespace weir::cli {

// The command that prints them. It takes no model.
inline constexpr std::string_view kCompletionCommand = "completion";

// `words` is the name of one shell: bash, zsh or fish. Throws a Misuse otherwise.
std::string CompletionScript(std::span<const std::string> words, std::span<const Command> commands);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_COMPLETION_H_
