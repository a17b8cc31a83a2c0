// Joins values into messages, at little cost in compile time.

#ifndef WEIR_RUNTIME_CORE_TEXT_H_
#define WEIR_RUNTIME_CORE_TEXT_H_

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace weir {

// "[2,3]", with "?" for -1.
std::string ToString(std::span<const int64_t> dims);

// A reference to a string, a number, or a value for which ToString(value) exists.
class Piece {
 public:
  template <typename T>
  explicit Piece(const T& value) : value_(&value), append_(&AppendAs<T>) {}
  explicit Piece(const char* text) : value_(text), append_(&AppendCString) {}

  void AppendTo(std::string& text) const { append_(value_, text); }

 private:
  static void AppendCString(const void* value, std::string& text);
  static void AppendFloat(double value, std::string& text);

  template <typename T>
  static void AppendAs(const void* erased, std::string& text) {
    const T& value = *static_cast<const T*>(erased);
    if constexpr (std::same_as<T, char>) {
      text += value;
    } else if constexpr (std::integral<T>) {
      text += std::to_string(value);
    } else if constexpr (std::floating_point<T>) {
      AppendFloat(value, text);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      text += std::string_view(value);
    } else {
      text += ToString(value);
    }
  }

  const void* value_;
  void (*append_)(const void*, std::string&);
};

std::string JoinPieces(std::initializer_list<Piece> pieces);

template <typename... Parts>
std::string StrCat(const Parts&... parts) {
  return JoinPieces({Piece(parts)...});
}

template <typename Range>
std::string StrJoin(const Range& items, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += before;
    Piece(item).AppendTo(text);
    before = separator;
  }
  return text;
}

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_TEXT_H_
