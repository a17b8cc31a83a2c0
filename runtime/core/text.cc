#include "runtime/core/text.h"

#include <array>
#include <cstdio>

namespace weir {

std::string ToString(std::span<const int64_t> dims) {
  std::string text = "[";
  for (int64_t dim : dims) {
    if (text.size() > 1) text += ',';
    text += dim == -1 ? "?" : std::to_string(dim);
  }
  return text + "]";
}

void Piece::AppendCString(const void* value, std::string& text) {
  text += static_cast<const char*>(value);
}

void Piece::AppendFloat(double value, std::string& text) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%g", value);
  text += digits.data();
}

std::string JoinPieces(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) piece.AppendTo(text);
  return text;
}

}  // namespace weir
