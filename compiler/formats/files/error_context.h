// Says where an error arose as it leaves a reader.

#ifndef WEIR_COMPILER_FORMATS_FILES_ERROR_CONTEXT_H_
#define WEIR_COMPILER_FORMATS_FILES_ERROR_CONTEXT_H_

#include <string_view>

#include "runtime/core/status.h"

namespace weir::formats {

// Calls `body`, and puts "`context`: " before the message of any Failure that it throws.
template <typename Body>
decltype(auto) WithContext(std::string_view context, Body&& body) {
  try {
    return body();
  } catch (const Failure& failure) {
    Throw(failure.status().WithContext(context));
  }
}

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_ERROR_CONTEXT_H_
