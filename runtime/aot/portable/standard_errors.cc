// The standard exceptions that the runtime throws or catches.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

namespace {

class SystemCategory final : public std::error_category {
 public:
  const char* name() const noexcept override { return "system"; }
  std::string message(int code) const override { return std::strerror(code); }
};

}  // namespace

namespace std {

exception::~exception() noexcept = default;
const char* exception::what() const noexcept { return "exception"; }

bad_alloc::~bad_alloc() noexcept = default;
const char* bad_alloc::what() const noexcept { return "out of memory"; }

__cow_string::__cow_string(const string& text) : _M_p(strdup(text.c_str())) {
  if (_M_p == nullptr) throw bad_alloc();
}
__cow_string::~__cow_string() { free(const_cast<char*>(_M_p)); }

logic_error::logic_error(const string& text) : _M_msg(text) {}
logic_error::~logic_error() noexcept = default;
const char* logic_error::what() const noexcept { return _M_msg._M_p; }

length_error::length_error(const string& text) : logic_error(text) {}
length_error::~length_error() noexcept = default;

runtime_error::runtime_error(const string& text) : _M_msg(text) {}
runtime_error::~runtime_error() noexcept = default;
const char* runtime_error::what() const noexcept { return _M_msg._M_p; }

system_error::~system_error() noexcept = default;

error_category::~error_category() = default;
__cow_string error_category::_M_message(int code) const { return message(code); }
error_condition error_category::default_error_condition(int code) const noexcept {
  return {code, *this};
}
bool error_category::equivalent(int code, const error_condition& condition) const noexcept {
  return default_error_condition(code) == condition;
}
bool error_category::equivalent(const error_code& error, int code) const noexcept {
  return *this == error.category() && error.value() == code;
}

void __throw_system_error(int code) {
  static const SystemCategory category;
  throw system_error(code, category);
}

void __throw_bad_alloc() { throw bad_alloc(); }
void __throw_bad_array_new_length() { throw bad_alloc(); }
void __throw_length_error(const char* text) { throw length_error(string(text)); }

// Nothing tells these from one another.
void __throw_logic_error(const char* text) { throw logic_error(string(text)); }
void __throw_invalid_argument(const char* text) { __throw_logic_error(text); }
void __throw_out_of_range(const char* text) { __throw_logic_error(text); }
void __throw_out_of_range_fmt(const char* format, ...) { __throw_logic_error(format); }
void __throw_bad_function_call() { __throw_logic_error("an empty function was called"); }

}  // namespace std
