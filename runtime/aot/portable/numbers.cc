// Floats as text, random seeds, and complex arithmetic.

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

namespace {

// Makes this thread spell numbers as C does, whatever the program's locale.
class ScopedCLocale {
 public:
  ScopedCLocale() : plain_(newlocale(LC_ALL_MASK, "C", nullptr)), saved_(uselocale(plain_)) {}
  ScopedCLocale(const ScopedCLocale&) = delete;
  ScopedCLocale& operator=(const ScopedCLocale&) = delete;
  ~ScopedCLocale() { freelocale(uselocale(saved_)); }

 private:
  locale_t plain_;
  locale_t saved_;
};

template <typename T>
std::from_chars_result Parse(const char* first, const char* last, T& value,
                             std::chars_format format, T (*convert)(const char*, char**)) {
  // C's functions also take leading spaces, a plus sign and "0x".
  std::string text(first, last);
  if (text.empty() || text[0] <= ' ' || text[0] == '+') return {first, std::errc::invalid_argument};
  text.resize(std::min(text.size(), text.find_first_of("xX")));
  const int added = format == std::chars_format::hex ? 2 : 0;
  if (added > 0) text.insert(text[0] == '-' ? 1 : 0, "0x");

  const ScopedCLocale locale;
  char* end = nullptr;
  errno = 0;
  const T parsed = convert(text.c_str(), &end);
  const ptrdiff_t length = end - text.c_str() - added;
  if (length <= 0) return {first, std::errc::invalid_argument};
  if (errno == ERANGE && (parsed == 0 || std::isinf(parsed))) {
    return {first + length, std::errc::result_out_of_range};
  }
  value = parsed;
  return {first + length, std::errc()};
}

// Smith's method, which keeps the intermediate values in range.
template <typename Complex, typename T>
Complex Divide(T a, T b, T c, T d) {
  if (c == 0 && d == 0) return {a / c, b / c};
  if (std::abs(c) < std::abs(d)) return Divide<Complex>(b, -a, d, -c);
  const T ratio = d / c;
  const T scale = c + d * ratio;
  return {(a + b * ratio) / scale, (b - a * ratio) / scale};
}

}  // namespace

namespace std {

from_chars_result from_chars(const char* first, const char* last, float& value,
                             chars_format format) noexcept {
  return Parse(first, last, value, format, strtof);
}

from_chars_result from_chars(const char* first, const char* last, double& value,
                             chars_format format) noexcept {
  return Parse(first, last, value, format, strtod);
}

to_chars_result to_chars(char* first, char* last, double value, chars_format format,
                         int precision) noexcept {
  const char* pattern = "%.*g";
  if (format == chars_format::fixed) pattern = "%.*f";
  if (format == chars_format::scientific) pattern = "%.*e";

  const ScopedCLocale locale;
  const int length = snprintf(first, last - first, pattern, precision, value);
  if (length >= last - first) return {last, errc::value_too_large};
  return {first + length, errc()};
}

to_chars_result to_chars(char* first, char* last, float value, chars_format format,
                         int precision) noexcept {
  return to_chars(first, last, double{value}, format, precision);
}

void random_device::_M_init(const string& /*source*/) {}
void random_device::_M_fini() {}

random_device::result_type random_device::_M_getval() {
  result_type value = 0;
  if (getentropy(&value, sizeof(value)) != 0) __throw_system_error(errno);
  return value;
}

}  // namespace std

// The system has these too, but returns their results in other registers than x86-64 does.
extern "C" {
_Complex float __mulsc3(float a, float b, float c, float d) {
  return {a * c - b * d, a * d + b * c};
}
_Complex double __muldc3(double a, double b, double c, double d) {
  return {a * c - b * d, a * d + b * c};
}
_Complex float __divsc3(float a, float b, float c, float d) {
  return Divide<_Complex float>(a, b, c, d);
}
_Complex double __divdc3(double a, double b, double c, double d) {
  return Divide<_Complex double>(a, b, c, d);
}
}
