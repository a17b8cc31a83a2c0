#include "tools/cli/arguments.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/formats/suggestion.h"
#include "runtime/core/text.h"

namespace weir::cli {
namespace {

const Flag& FindFlag(std::string_view name, std::span<const FlagGroup> groups) {
  std::vector<std::string> names;
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) {
      if (flag.name == name) return flag;
      names.emplace_back(flag.name);
    }
  }
  throw Misuse(StrCat("unknown flag '", name, "'", DidYouMean(name, names)));
}

Misuse GivenTwice(const Flag& flag) { return Misuse(StrCat(flag.name, " is given twice")); }

template <typename Number>
std::optional<Number> ParseNumber(const std::string& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

Arguments::Arguments(std::span<const std::string> words, std::span<const FlagGroup> groups) {
  sections_.push_back({});
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (!word.starts_with('-')) {
      if (!model_.empty()) {
        throw Misuse(StrCat("expected one model, but got '", model_, "' and '", word, "'"));
      }
      model_ = word;
      continue;
    }

    const size_t equals = word.find('=');
    const Flag& flag = FindFlag(word.substr(0, equals), groups);
    std::string value;
    if (equals != std::string::npos) {
      if (flag.value.empty()) throw Misuse(StrCat(flag.name, " takes no value"));
      value = word.substr(equals + 1);
    } else if (!flag.value.empty() && at + 1 < words.size() && !words[at + 1].starts_with("--")) {
      value = words[++at];
    }
    if (value.empty() && !flag.value.empty()) {
      throw Misuse(StrCat("expected ", flag.value, " after ", flag.name));
    }
    if (flag.starts_section) sections_.push_back({});
    if (sections_.back().Has(flag) && !flag.repeats) throw GivenTwice(flag);
    sections_.back().values_[flag.name].push_back(value);
    values_[flag.name].push_back(value);
  }
  if (model_.empty()) throw Misuse("expected a MODEL");
}

std::vector<std::string> Arguments::All(const Flag& flag) const {
  return Has(flag) ? values_.at(flag.name) : std::vector<std::string>();
}

std::string Arguments::Text(const Flag& flag) const {
  if (All(flag).size() > 1) throw GivenTwice(flag);
  return Has(flag) ? values_.at(flag.name).front() : "";
}

std::string Arguments::Required(const Flag& flag) const {
  if (!Has(flag)) throw Misuse(StrCat("expected ", flag.name, " ", flag.value));
  return Text(flag);
}

std::optional<double> Arguments::Seconds(const Flag& flag) const {
  // More would overflow a clock that counts nanoseconds.
  constexpr double kMostSeconds = 1e9;
  if (!Has(flag)) return std::nullopt;
  const std::optional<double> seconds = ParseNumber<double>(Text(flag));
  if (seconds && *seconds >= 0 && *seconds <= kMostSeconds) return seconds;
  throw Misuse(
      StrCat("expected a number of seconds after ", flag.name, ", not '", Text(flag), "'"));
}

std::optional<int> Arguments::Count(const Flag& flag, int limit) const {
  if (!Has(flag)) return std::nullopt;
  const std::optional<int> count = ParseNumber<int>(Text(flag));
  if (count && *count >= 1 && *count <= limit) return count;
  throw Misuse(StrCat("expected a number from 1 to ", limit, " after ", flag.name, ", not '",
                      Text(flag), "'"));
}

std::optional<size_t> Arguments::Choice(const Flag& flag,
                                        std::span<const std::string> choices) const {
  if (!Has(flag)) return std::nullopt;
  const auto found = std::ranges::find(choices, Text(flag));
  if (found != choices.end()) return found - choices.begin();
  throw Misuse(
      StrCat("unknown ", flag.name, " '", Text(flag), "'", ExpectedOneOf(Text(flag), choices)));
}

std::pair<std::string, std::string> SplitAssignment(const Flag& flag, const std::string& value) {
  const size_t equals = value.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw Misuse(StrCat("expected ", flag.value, " after ", flag.name, ", not '", value, "'"));
  }
  return {value.substr(0, equals), value.substr(equals + 1)};
}

}  // namespace weir::cli
