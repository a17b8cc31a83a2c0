// Builds kernels that treat each string of a tensor alone.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_EACH_STRING_H_
#define WEIR_RUNTIME_KERNELS_TEXT_EACH_STRING_H_

#include <string>
#include <utility>

#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"

namespace weir::kernels {

// The tensor of what `convert` returns for each string.
template <typename Convert>
Tensor MapStrings(const Tensor& strings, const Convert& convert) {
  using Output = std::invoke_result_t<Convert, const std::string&>;
  Tensor result = Tensor::Uninitialized(kDTypeOf<Output>, strings.shape());
  Output* next = result.mutable_values<Output>().data();
  for (const std::string& text : strings.values<std::string>()) *next++ = convert(text);
  return result;
}

// The kernel that maps its first input so.
template <typename Convert>
Kernel EachString(Convert convert) {
  return [convert = std::move(convert)](KernelContext& context) {
    context.SetOutput(0, MapStrings(context.input(0), convert));
  };
}

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_EACH_STRING_H_
