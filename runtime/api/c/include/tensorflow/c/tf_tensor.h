// A dense, row-major array. The elements of a TF_STRING tensor are TF_TStrings.

#ifndef WEIR_TENSORFLOW_C_TF_TENSOR_H_
#define WEIR_TENSORFLOW_C_TF_TENSOR_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/tf_datatype.h"
#include "tensorflow/c/tf_status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TF_Tensor TF_Tensor;

// Takes over `data`, and calls `deallocator` once it needs it no more: at once if the data has to
// be copied to be aligned. Null if `length` is too small for the shape.
TF_Tensor* TF_NewTensor(TF_DataType type, const int64_t* dims, int num_dims, void* data,
                        size_t length, void (*deallocator)(void* data, size_t length, void* arg),
                        void* deallocator_arg);
// The caller fills it. Strings that it copies in stay its own to free.
TF_Tensor* TF_AllocateTensor(TF_DataType type, const int64_t* dims, int num_dims, size_t length);
void TF_DeleteTensor(TF_Tensor* tensor);

// `tensor`, if the library allocated its data and nothing else refers to that. Otherwise null.
TF_Tensor* TF_TensorMaybeMove(TF_Tensor* tensor);

TF_DataType TF_TensorType(const TF_Tensor* tensor);
int TF_NumDims(const TF_Tensor* tensor);
int64_t TF_Dim(const TF_Tensor* tensor, int axis);
int64_t TF_TensorElementCount(const TF_Tensor* tensor);
size_t TF_TensorByteSize(const TF_Tensor* tensor);
void* TF_TensorData(const TF_Tensor* tensor);

size_t TF_TensorDefaultAlignment(void);
bool TF_TensorIsAligned(const TF_Tensor* tensor);

// The data stays as it is.
void TF_SetShape(TF_Tensor* tensor, const int64_t* dims, int num_dims);
// Makes `to` share the bytes of `from`, with another type and shape of the same total size.
void TF_TensorBitcastFrom(const TF_Tensor* from, TF_DataType type, TF_Tensor* to,
                          const int64_t* dims, int num_dims, TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_TF_TENSOR_H_
