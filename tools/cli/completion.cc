#include "tools/cli/completion.h"

#include <vector>

#include "compiler/formats/suggestion.h"
#include "runtime/core/text.h"

namespace weir::cli {
namespace {

constexpr char kShells[] = "bash fish zsh";

// It goes on after `_weir_words`, which gives the choices that are known beforehand. Signatures
// come from a file, so they are compared and quoted as text, and never expanded by compgen.
constexpr char kBashCompleter[] = R"bash(
_weir() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ -n $word && $word == "$current"* ]] && COMPREPLY+=("$(printf %q "$word")")
  done < <(
    if [[ $previous == --signature ]]; then
      "${COMP_WORDS[0]}" inspect "${COMP_WORDS[2]}" 2>/dev/null | sed -n 's/^Signature //p'
    elif ((COMP_CWORD == 1)); then
      _weir_words
    elif [[ $current == -* ]]; then
      _weir_words "${COMP_WORDS[1]}" -
    else
      _weir_words "${COMP_WORDS[1]}" "$previous"
    fi
  )
  return 0
}
complete -o default -F _weir weir
)bash";

std::vector<Flag> FlagsOf(const Command& command) {
  std::vector<Flag> flags = {{"--help", "", "list the flags, with examples"}};
  for (const FlagGroup& group : command.flags) {
    flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  }
  return flags;
}

std::string BashCase(std::string_view key, std::string_view words) {
  return StrCat("    '", key, "') printf '%s\\n' ", words, " ;;\n");
}

std::string BashScript(std::span<const Command> commands) {
  std::vector<std::string_view> names = {kCompletionCommand};
  std::string cases = BashCase(StrCat(kCompletionCommand, " ", kCompletionCommand), kShells);
  for (const Command& command : commands) {
    names.push_back(command.name);
    std::vector<std::string_view> flags;
    for (const Flag& flag : FlagsOf(command)) {
      flags.push_back(flag.name);
      if (flag.choices.empty()) continue;
      cases += BashCase(StrCat(command.name, " ", flag.name), flag.choices);
    }
    cases += BashCase(StrCat(command.name, " -"), StrJoin(flags, " "));
  }
  return StrCat("_weir_words() {\n  case \"$*\" in\n", BashCase("", StrJoin(names, " ")), cases,
                "  esac\n}\n", kBashCompleter);
}

std::string ZshScript(std::span<const Command> commands) {
  return "autoload -U +X bashcompinit && bashcompinit\n" + BashScript(commands);
}

std::string FishString(std::string_view text) {
  std::string quoted = "'";
  for (const char character : text) {
    if (character == '\'' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + "'";
}

std::string FishFlag(const Flag& flag) {
  const std::string name = flag.name.starts_with("--") ? StrCat("-l ", flag.name.substr(2))
                                                       : StrCat("-s ", flag.name.substr(1));
  const std::string value = flag.choices.empty() ? " -r" : " -x -a " + FishString(flag.choices);
  return StrCat(name, flag.value.empty() ? "" : value, " -d ", FishString(flag.help));
}

std::string FishScript(std::span<const Command> commands) {
  const auto first_word = [](std::string_view name, std::string_view summary) {
    return StrCat("complete -c weir -f -n __fish_use_subcommand -a ", name, " -d ",
                  FishString(summary), "\n");
  };
  const auto within = [](std::string_view name, std::string_view rule) {
    return StrCat("complete -c weir -n '__fish_seen_subcommand_from ", name, "' ", rule, "\n");
  };
  std::string script = first_word(kCompletionCommand, "print a shell's completion script") +
                       within(kCompletionCommand, "-f -a " + FishString(kShells));
  for (const Command& command : commands) {
    script += first_word(command.name, command.summary);
    for (const Flag& flag : FlagsOf(command)) script += within(command.name, FishFlag(flag));
  }
  return script;
}

}  // namespace

std::string CompletionScript(std::span<const std::string> words,
                             std::span<const Command> commands) {
  const std::string shell = StrJoin(words, " ");
  if (shell == "bash") return BashScript(commands);
  if (shell == "zsh") return ZshScript(commands);
  if (shell == "fish") return FishScript(commands);
  const std::string shells[] = {"bash", "zsh", "fish"};
  throw Misuse(StrCat(shell.empty() ? "no shell is named" : StrCat("unknown shell '", shell, "'"),
                      ExpectedOneOf(shell, shells)));
}

}  // namespace weir::cli
