// Reads the text of a sharding from left to right.

#ifndef WEIR_COMPILER_BRIDGE_SHARDING_TEXT_CURSOR_H_
#define WEIR_COMPILER_BRIDGE_SHARDING_TEXT_CURSOR_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace weir {

// Each member first skips blanks, and throws Failure if what it needs is not next.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  bool NextIs(std::string_view word);
  // Skips `word` if it is next.
  bool Take(std::string_view word);
  void Expect(std::string_view word);
  void ExpectEnd();

  int64_t ReadNumber();
  // All that comes before the first of the characters `ends`.
  std::string_view ReadUntil(std::string_view ends);

  // Items with commas between them. Without a `close` there is at least one.
  void ReadList(std::string_view open, std::string_view close, const std::function<void()>& item);
  std::vector<int64_t> ReadNumbers(std::string_view open, std::string_view close);

  // A pair of braces, with all the braces and strings inside.
  void SkipBraces();

 private:
  std::string_view rest_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_SHARDING_TEXT_CURSOR_H_
