// Inside a compiled program, a quantised tensor is the integers that store it.

#ifndef WEIR_RUNTIME_CORE_QUANTIZED_STORAGE_H_
#define WEIR_RUNTIME_CORE_QUANTIZED_STORAGE_H_

#include <cstddef>
#include <span>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir {

// Both return anything that is not quantised as it is.
inline DType AsStored(DType dtype) { return IsQuantized(dtype) ? ComponentType(dtype) : dtype; }
inline Tensor AsStored(const Tensor& tensor) {
  return IsQuantized(tensor.dtype())
             ? tensor.Reinterpreted(AsStored(tensor.dtype()), tensor.shape())
             : tensor;
}

// Undoes that for the results of a program, given the dtypes that the graph declares.
inline void RestoreQuantized(std::span<Tensor> results, std::span<const DType> declared) {
  for (size_t i = 0; i < results.size() && i < declared.size(); ++i) {
    if (IsQuantized(declared[i]))
      results[i] = results[i].Reinterpreted(declared[i], results[i].shape());
  }
}

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_QUANTIZED_STORAGE_H_
