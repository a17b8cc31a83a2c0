// Turns LLVM's errors into Weir's.

#ifndef WEIR_COMPILER_AOT_LLVM_ERRORS_H_
#define WEIR_COMPILER_AOT_LLVM_ERRORS_H_

#include <utility>

#include "llvm/Support/Error.h"
#include "runtime/core/status.h"

namespace weir::aot {

inline void OrThrow(llvm::Error error) {
  if (error) Fail("cannot link the library: ", llvm::toString(std::move(error)));
}

template <typename T>
T OrThrow(llvm::Expected<T> value) {
  OrThrow(value.takeError());
  return std::move(*value);
}

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_LLVM_ERRORS_H_
