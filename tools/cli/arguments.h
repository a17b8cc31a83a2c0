// Parses a command's words against its table of flags.

#ifndef WEIR_TOOLS_CLI_ARGUMENTS_H_
#define WEIR_TOOLS_CLI_ARGUMENTS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weir::cli {

// The command line itself is at fault, rather than a file that it names.
class Misuse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Flag {
  // With its dashes.
  std::string_view name;
  // What its value is called in the help; empty if it takes none.
  std::string_view value;
  std::string_view help;
  bool repeats = false;
  // The values that a shell should offer, separated by spaces; empty for files.
  std::string_view choices;
  // Whether the flags after it form another section, in which any of them may come again.
  bool starts_section = false;
};

struct FlagGroup {
  std::string_view title;
  std::span<const Flag> flags;
};

// Every method throws a Misuse that says what was expected.
class Arguments {
 public:
  // Takes "--flag value" and "--flag=value", and one more word: the model.
  Arguments(std::span<const std::string> words, std::span<const FlagGroup> groups);

  const std::string& model() const { return model_; }

  bool Has(const Flag& flag) const { return values_.contains(flag.name); }
  std::vector<std::string> All(const Flag& flag) const;
  // Empty if the flag is absent.
  std::string Text(const Flag& flag) const;
  // The same for a flag that must be there.
  std::string Required(const Flag& flag) const;
  // Finite, and not negative.
  std::optional<double> Seconds(const Flag& flag) const;
  // From 1 to `limit`.
  std::optional<int> Count(const Flag& flag, int limit) const;
  // The position of the flag's value among `choices`.
  std::optional<size_t> Choice(const Flag& flag, std::span<const std::string> choices) const;

  // The flags of each section. There is at least one.
  const std::vector<Arguments>& sections() const { return sections_; }

 private:
  Arguments() = default;

  std::vector<Arguments> sections_;
  std::string model_;
  std::map<std::string_view, std::vector<std::string>> values_;
};

// Splits a flag's value "NAME=REST" at its first "=".
std::pair<std::string, std::string> SplitAssignment(const Flag& flag, const std::string& value);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_ARGUMENTS_H_
