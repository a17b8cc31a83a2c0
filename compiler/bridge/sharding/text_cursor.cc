#include "compiler/bridge/sharding/text_cursor.h"

#include <algorithm>
#include <charconv>

#include "runtime/core/status.h"

namespace weir {

bool TextCursor::NextIs(std::string_view word) {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
  return rest_.starts_with(word);
}

bool TextCursor::Take(std::string_view word) {
  if (!NextIs(word)) return false;
  rest_.remove_prefix(word.size());
  return true;
}

void TextCursor::Expect(std::string_view word) {
  Require(Take(word), "expected '", word, "' in a sharding, at '", rest_, "'");
}

void TextCursor::ExpectEnd() {
  Require(NextIs("") && rest_.empty(), "unexpected text after a sharding: '", rest_, "'");
}

int64_t TextCursor::ReadNumber() {
  NextIs("");
  int64_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
  Require(error == std::errc(), "expected a number in a sharding, at '", rest_, "'");
  rest_.remove_prefix(end - rest_.data());
  return value;
}

std::string_view TextCursor::ReadUntil(std::string_view ends) {
  NextIs("");
  const std::string_view text = rest_.substr(0, rest_.find_first_of(ends));
  rest_.remove_prefix(text.size());
  return text;
}

void TextCursor::ReadList(std::string_view open, std::string_view close,
                          const std::function<void()>& item) {
  Expect(open);
  if (!close.empty() && Take(close)) return;
  do {
    item();
  } while (Take(","));
  Expect(close);
}

std::vector<int64_t> TextCursor::ReadNumbers(std::string_view open, std::string_view close) {
  std::vector<int64_t> values;
  ReadList(open, close, [&] { values.push_back(ReadNumber()); });
  return values;
}

void TextCursor::SkipBraces() {
  Expect("{");
  bool quoted = false;
  for (int open = 1; open > 0; rest_.remove_prefix(1)) {
    Require(!rest_.empty(), "a brace in a sharding is not closed");
    if (quoted && rest_.front() == '\\' && rest_.size() > 1) {
      rest_.remove_prefix(1);
    } else if (rest_.front() == '"') {
      quoted = !quoted;
    } else if (!quoted && rest_.front() == '{') {
      ++open;
    } else if (!quoted && rest_.front() == '}') {
      --open;
    }
  }
}

}  // namespace weir
