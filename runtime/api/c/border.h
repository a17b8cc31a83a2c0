// Where C meets C++: no exception crosses, and arrays have checked lengths.

#ifndef WEIR_RUNTIME_API_C_BORDER_H_
#define WEIR_RUNTIME_API_C_BORDER_H_

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/core/status.h"
#include "tensorflow/c/tf_buffer.h"
#include "tensorflow/c/tf_status.h"

struct TF_Status {
  weir::Status status;
  std::map<std::string, std::string> payloads;
};

namespace weir::c {

// Does nothing if `status` is null.
void Report(Status outcome, TF_Status* status);

// Calls `body` and sets `status`. After an error, the result is `fallback`.
template <typename Body, typename T = std::invoke_result_t<Body>>
T GuardOr(std::type_identity_t<T> fallback, TF_Status* status, Body&& body) {
  try {
    T result = body();
    Report({}, status);
    return result;
  } catch (...) {
    Report(CurrentExceptionStatus(), status);
    return fallback;
  }
}

// The same for a body that returns nothing, or a value that is null or zero after an error.
template <typename Body, typename T = std::invoke_result_t<Body>>
T Guard(TF_Status* status, Body&& body) {
  if constexpr (std::is_void_v<T>) {
    Report(Capture(body), status);
  } else {
    return GuardOr(T{}, status, body);
  }
}

// A negative count is an empty array.
template <typename T>
std::span<T> ArrayOf(T* items, int count) {
  return {items, static_cast<size_t>(items == nullptr || count < 0 ? 0 : count)};
}

template <typename T, typename Item, typename Convert = std::identity>
std::vector<T> ListOf(const Item* items, int count, Convert convert = {}) {
  std::vector<T> list;
  for (const Item& item : ArrayOf(items, count)) list.push_back(convert(item));
  return list;
}

inline std::string_view BytesOf(const void* data, size_t length) {
  return data == nullptr ? "" : std::string_view(static_cast<const char*>(data), length);
}

// Null is empty.
inline std::string_view BytesOf(const TF_Buffer* buffer) {
  return buffer == nullptr ? "" : BytesOf(buffer->data, buffer->length);
}
inline std::string TextOf(const char* text) { return text == nullptr ? "" : text; }

// Copies `bytes` into `buffer`. Throws a Failure unless that is empty.
void FillBuffer(std::string_view bytes, TF_Buffer* buffer);

inline TF_Buffer* NewBuffer(std::string_view bytes) {
  return TF_NewBufferFromString(bytes.data(), bytes.size());
}

// Calls a function that sets a status, and throws its error as a Failure.
template <typename Call, typename T = std::invoke_result_t<Call, TF_Status*>>
T Checked(const Call& call) {
  TF_Status outcome;
  if constexpr (std::is_void_v<T>) {
    call(&outcome);
    ThrowIfError(outcome.status);
  } else {
    T result = call(&outcome);
    ThrowIfError(outcome.status);
    return result;
  }
}

}  // namespace weir::c

#endif  // WEIR_RUNTIME_API_C_BORDER_H_
