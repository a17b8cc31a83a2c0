// Converts between the tensors of the C API and the runtime's. Errors are thrown as a Failure.

#ifndef WEIR_RUNTIME_API_C_TENSORS_H_
#define WEIR_RUNTIME_API_C_TENSORS_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/core/attributes.h"
#include "runtime/core/tensor.h"
#include "tensorflow/c/tf_tensor.h"

struct TF_Tensor {
  TF_DataType type;
  weir::Dims shape;
  std::shared_ptr<void> data;
  size_t length = 0;
  bool is_callers_memory = false;
  // For a resource or a variant, whose elements a C program can only pass on.
  weir::Tensor objects;
};

namespace weir::c {

DType ToDType(TF_DataType type);
inline TF_DataType ToDataType(DType dtype) { return static_cast<TF_DataType>(dtype); }

// A negative rank is an unknown one.
PartialShape ToPartialShape(const int64_t* dims, int rank);

// Takes over the caller's memory, as it is.
TF_Tensor Borrow(TF_DataType type, const int64_t* dims, int rank, void* data, size_t length,
                 void (*deallocator)(void* data, size_t length, void* arg), void* deallocator_arg);

// Both share numbers, and copy strings.
Tensor ToTensor(const TF_Tensor* tensor);
TF_Tensor* NewTensor(Tensor tensor);

// The caller may write to this one without changing a constant, a variable or an input.
TF_Tensor* NewUnsharedTensor(Tensor tensor);

}  // namespace weir::c

#endif  // WEIR_RUNTIME_API_C_TENSORS_H_
