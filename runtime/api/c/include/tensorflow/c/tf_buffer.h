// A run of bytes, most often a serialised protocol buffer.

#ifndef WEIR_TENSORFLOW_C_TF_BUFFER_H_
#define WEIR_TENSORFLOW_C_TF_BUFFER_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TF_Buffer {
  const void* data;
  size_t length;
  // Called by TF_DeleteBuffer, unless it is null.
  void (*data_deallocator)(void* data, size_t length);
} TF_Buffer;

// A function that fills a buffer needs an empty one, such as this.
TF_Buffer* TF_NewBuffer(void);
// Copies the bytes.
TF_Buffer* TF_NewBufferFromString(const void* bytes, size_t length);
void TF_DeleteBuffer(TF_Buffer* buffer);
TF_Buffer TF_GetBuffer(TF_Buffer* buffer);

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_TF_BUFFER_H_
