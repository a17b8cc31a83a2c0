// How Weir reports errors.
//
// Public entry points return Status or Result<T>. Inside a reader, a lowering
// or a kernel, Fail and Require throw a Failure instead, which Capture turns
// back into a Status at the border. No exception leaves an API.

#ifndef WEIR_RUNTIME_CORE_STATUS_H_
#define WEIR_RUNTIME_CORE_STATUS_H_

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/core/text.h"

namespace weir {

// The numbers are those of TensorFlow's TF_Code.
enum class StatusCode {
  kOk = 0,
  kCancelled = 1,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kOutOfRange = 11,
  kUnimplemented = 12,
  kInternal = 13,
  kDataLoss = 15,
};

class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(StatusCode code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == StatusCode::kOk; }
  StatusCode code() const { return code_; }
  const std::string& message() const { return message_; }

  // The same error with "`context`: " before its message; success stays success.
  Status WithContext(std::string_view context) const;

 private:
  StatusCode code_ = StatusCode::kOk;
  std::string message_;
};

class Failure : public std::exception {
 public:
  explicit Failure(Status status) : status_(std::move(status)) {}

  const Status& status() const { return status_; }
  const char* what() const noexcept override { return status_.message().c_str(); }

 private:
  Status status_;
};

[[noreturn]] void Throw(Status status);
[[noreturn]] void ThrowPieces(StatusCode code, std::initializer_list<Piece> pieces);

inline void ThrowIfError(const Status& status) {
  if (!status.ok()) Throw(status);
}

// Throws a Failure whose message is the parts, joined as by StrCat.
template <typename... Parts>
[[noreturn]] void FailWith(StatusCode code, const Parts&... parts) {
  ThrowPieces(code, {Piece(parts)...});
}

// The model or its input is at fault.
template <typename... Parts>
[[noreturn]] void Fail(const Parts&... parts) {
  ThrowPieces(StatusCode::kInvalidArgument, {Piece(parts)...});
}

// The model may be valid, but Weir cannot handle it.
template <typename... Parts>
[[noreturn]] void Unsupported(const Parts&... parts) {
  ThrowPieces(StatusCode::kUnimplemented, {Piece(parts)...});
}

template <typename... Parts>
void Require(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    ThrowPieces(StatusCode::kInvalidArgument, {Piece(parts)...});
  }
}

// A value, or the error that explains its absence.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}          // NOLINT(google-explicit-constructor)
  Result(Status status) : status_(std::move(status)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return value_.has_value(); }
  const Status& status() const { return status_; }

  // These throw the error as a Failure if there is no value.
  T& value() & { return ok() ? *value_ : (Throw(status_), *value_); }
  const T& value() const& { return ok() ? *value_ : (Throw(status_), *value_); }
  T value() && { return std::move(value()); }
  T& operator*() { return value(); }
  const T& operator*() const { return value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  Status status_;
  std::optional<T> value_;
};

// The status for the exception being handled, be it a Failure, bad_alloc or another.
Status CurrentExceptionStatus();

// Calls `body`. Returns a Status if that returns nothing, else a Result.
template <typename Body, typename T = std::invoke_result_t<Body>>
std::conditional_t<std::is_void_v<T>, Status, Result<T>> Capture(Body&& body) {
  try {
    if constexpr (std::is_void_v<T>) {
      body();
      return Status();
    } else {
      return body();
    }
  } catch (...) {
    return CurrentExceptionStatus();
  }
}

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_STATUS_H_
