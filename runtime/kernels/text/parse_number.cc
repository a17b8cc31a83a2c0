#include "runtime/kernels/text/parse_number.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {
namespace {

// Whether a well-formed number that a float cannot hold is too large, rather than too small.
bool IsHuge(std::string_view digits, bool hexadecimal) {
  const size_t mark = std::min(digits.size(), digits.find_first_of(hexadecimal ? "pP" : "eE"));
  const auto point = static_cast<double>(std::min(mark, digits.find('.')));
  const auto first = static_cast<double>(digits.find_first_not_of("0."));
  double exponent = 0;
  for (const char c : digits.substr(mark)) {
    if (c >= '0' && c <= '9') exponent = exponent * 10 + (c - '0');
  }
  if (digits.find('-', mark) != std::string_view::npos) exponent = -exponent;
  return (point - first) * (hexadecimal ? 4 : 1) + exponent > 0;
}

template <typename T>
bool ParseFloat(std::string_view text, T& value) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  if (text.starts_with('-')) return false;

  const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  if (stop != text.data() + text.size() || error == std::errc::invalid_argument) return false;
  if (error == std::errc::result_out_of_range) {
    value = IsHuge(text, hexadecimal) ? std::numeric_limits<T>::infinity() : 0;
  }
  if (negative) value = -value;
  return true;
}

template <typename T>
bool ParseInteger(std::string_view text, T& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return stop == text.data() + text.size() && error == std::errc();
}

bool ParseNumber(std::string_view text, Tensor& target, int64_t index) {
  switch (target.dtype()) {
    case DType::kFloat32:
      return ParseFloat(text, target.mutable_values<float>()[index]);
    case DType::kFloat64:
      return ParseFloat(text, target.mutable_values<double>()[index]);
    case DType::kInt32:
      return ParseInteger(text, target.mutable_values<int32_t>()[index]);
    case DType::kInt64:
      return ParseInteger(text, target.mutable_values<int64_t>()[index]);
    case DType::kUInt32:
      return ParseInteger(text, target.mutable_values<uint32_t>()[index]);
    case DType::kUInt64:
      return ParseInteger(text, target.mutable_values<uint64_t>()[index]);
    default:
      Fail("cannot parse text as ", target.dtype());
  }
}

}  // namespace

std::string_view StripAsciiSpace(std::string_view text) {
  while (!text.empty() && IsAsciiSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsAsciiSpace(text.back())) text.remove_suffix(1);
  return text;
}

void ParseInto(std::string_view text, Tensor& target, int64_t index) {
  if (target.dtype() == DType::kString) {
    target.mutable_values<std::string>()[index] = text;
    return;
  }
  Require(ParseNumber(StripAsciiSpace(text), target, index), "'", text, "' is not a valid ",
          target.dtype());
}

}  // namespace weir::kernels
