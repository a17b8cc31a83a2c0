// One subcommand of `weir`. Each is defined in a file of its own and listed in main.cc.

#ifndef WEIR_TOOLS_CLI_COMMAND_H_
#define WEIR_TOOLS_CLI_COMMAND_H_

#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/arguments.h"

namespace weir::cli {

struct Command {
  std::string_view name;
  // One line, for the list of commands.
  std::string_view summary;
  // What follows "weir NAME".
  std::string_view synopsis;
  // Lines that end in a newline.
  std::string_view examples;
  std::vector<FlagGroup> flags;
  // Throws a Failure or a Misuse.
  void (*run)(const Arguments&);
};

Command InspectCommand();
Command RunCommand();
Command BenchCommand();
Command CompileCommand();
Command ConvertCommand();

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_COMMAND_H_
