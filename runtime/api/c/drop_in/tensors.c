// Statuses, buffers, strings and tensors.

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "runtime/api/c/drop_in/drop_in.h"

static void PrintPayload(const char* key, const char* value, void* capture) {
  printf("payload %s=%s\n", key, value);
}

static void CountCall(void* data, size_t length, void* calls) { ++*(int*)calls; }

static void ShowStatuses(void) {
  TF_SetStatus(status, TF_ABORTED, "gave up");
  TF_SetPayload(status, "why", "tired");
  printf("status %d '%s'\n", TF_GetCode(status), TF_Message(status));
  TF_ForEachPayload(status, PrintPayload, NULL);
  TF_SetStatusFromIOError(status, ENOENT, "file");
  printf("status %d '%s'\n", TF_GetCode(status), TF_Message(status));
  TF_SetStatus(status, TF_OK, "ignored");
  printf("status %d '%s'\n", TF_GetCode(status), TF_Message(status));

  TF_Buffer* buffer = TF_NewBufferFromString("bytes", 5);
  printf("buffer %.*s\n", (int)TF_GetBuffer(buffer).length, (const char*)buffer->data);
  TF_DeleteBuffer(buffer);
}

static void ShowStrings(void) {
  const char* text = "a string that is too long to lie in its own 24 bytes";
  for (size_t size = 21; size < 35; size += size == 23 ? 9 : 1) {
    TF_TString string;
    TF_StringInit(&string);
    TF_StringCopy(&string, text, size);
    printf("string kind %d, size %zu of %zu: %s\n", TF_StringGetType(&string),
           TF_TString_GetSize(&string), TF_StringGetCapacity(&string),
           TF_TString_GetDataPointer(&string));
    TF_TString_Dealloc(&string);
  }
}

static void ShowOwnership(void) {
  static _Alignas(64) float storage[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  for (int offset = 0; offset < 2; ++offset) {
    int calls = 0;
    TF_Tensor* tensor =
        TF_NewTensor(TF_FLOAT, (int64_t[]){2, 2}, 2, storage + offset, 16, CountCall, &calls);
    printf("offset %d: shared %d, freed %d, movable %d\n", offset,
           TF_TensorData(tensor) == storage + offset, calls, TF_TensorMaybeMove(tensor) != NULL);
    PrintTensor("tensor", tensor);
    printf("freed %d\n", calls);
  }
  int calls = 0;
  const TF_Tensor* too_short =
      TF_NewTensor(TF_FLOAT, (int64_t[]){3}, 1, storage, 8, CountCall, &calls);
  printf("too short: null %d, freed %d\n", too_short == NULL, calls);
}

void ShowTensors(void) {
  printf("== tensors\nsizes");
  for (int type = TF_FLOAT; type <= TF_UINT64; ++type)
    printf(" %zu", TF_DataTypeSize((TF_DataType)type));
  printf("\n");
  ShowStatuses();
  ShowStrings();
  ShowOwnership();

  TF_Tensor* floats = NewTensor(TF_FLOAT, DIMS(2), (float[]){1, -2});
  TF_Tensor* bits = NewInt(0);
  TF_TensorBitcastFrom(floats, TF_INT32, bits, (int64_t[]){3}, 1, status);
  PrintCode("bitcast to another size");
  TF_TensorBitcastFrom(floats, TF_INT32, bits, (int64_t[]){1, 2}, 2, status);
  TF_DeleteTensor(floats);
  PrintTensor("bitcast", bits);
}
