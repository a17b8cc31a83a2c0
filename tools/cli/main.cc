// The `weir` command: picks a subcommand, and turns its outcome into a message and an exit status.

#include "tools/cli/main.h"

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "compiler/formats/suggestion.h"
#include "runtime/core/status.h"
#include "tools/cli/command.h"
#include "tools/cli/completion.h"
#include "tools/cli/limits.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

enum ExitStatus { kSuccess = 0, kFailure = 1, kMisuse = 2 };

constexpr std::string_view kModels =
    "MODEL is a SavedModel folder, a GraphDef (binary or text), a .meta file beside its\n"
    "checkpoint, or a .mlir file in the tf or stablehlo dialect.\n";

void PrintOverview(const std::vector<Command>& commands) {
  Print("Weir runs, times and converts TensorFlow models, without TensorFlow.\n\n",
        "Usage: weir COMMAND MODEL [FLAGS]\n\n", kModels, "\nCommands:\n");
  Table table;
  for (const Command& command : commands)
    table.Add({StrCat(command.name), StrCat(command.summary)});
  Print(table.Format(), "\nTo begin:\n",
        "  weir inspect MODEL                  what it takes and gives\n",
        "  weir run MODEL --random-inputs      whether it runs\n",
        "  weir COMMAND --help                 a command's flags, with examples\n",
        "  source <(weir completion bash)      complete words in bash; also zsh and fish\n\n",
        "The exit status is 0 on success, 1 for a bad model, input or run, and 2 for misuse.\n");
}

void PrintHelp(const Command& command) {
  Print("weir ", command.name, ": ", command.summary, "\n\nUsage: weir ", command.name, " ",
        command.synopsis, "\n\n", kModels, "\nExamples:\n", command.examples);
  for (const FlagGroup& group : command.flags) {
    Table table;
    for (const Flag& flag : group.flags) {
      table.Add({StrCat(flag.name, " ", flag.value), StrCat(flag.help)});
    }
    Print("\n", group.title, ":\n", table.Format());
  }
}

const Command& FindCommand(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw Misuse(StrCat("unknown command '", name, "'", ExpectedOneOf(name, names)));
}

void Dispatch(std::vector<std::string> words) {
  std::vector<Command> commands = {InspectCommand(), RunCommand(), BenchCommand(), CompileCommand(),
                                   ConvertCommand()};
  for (Command& command : commands) command.flags.push_back(LimitFlags());
  if (words.empty()) throw Misuse("expected a command: inspect, run, bench, compile or convert");
  if (words[0] == "help") words[0] = "--help";
  const bool help = std::erase(words, "--help") + std::erase(words, "-h") > 0;
  if (words.empty()) return PrintOverview(commands);

  if (words[0] == kCompletionCommand) {
    return help ? PrintOverview(commands)
                : Print(CompletionScript(std::span(words).subspan(1), commands));
  }

  const Command& command = FindCommand(commands, words[0]);
  if (help) return PrintHelp(command);
  const Arguments arguments(std::span(words).subspan(1), command.flags);
  const Limits limits(arguments);
  command.run(arguments);
}

ExitStatus Execute(std::vector<std::string> words) {
  try {
    Dispatch(std::move(words));
    Require(std::fflush(stdout) == 0 && std::ferror(stdout) == 0,
            "cannot write to standard output");
    return kSuccess;
  } catch (const Misuse& misuse) {
    PrintMessage(StrCat(misuse.what(), " (see 'weir --help')"));
    return kMisuse;
  } catch (...) {
    PrintMessage(CurrentExceptionStatus().message());
    return kFailure;
  }
}

}  // namespace

int Main(int argc, char** argv) { return Execute({argv + 1, argv + argc}); }

}  // namespace weir::cli
