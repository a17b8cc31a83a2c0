// The elements of a TF_STRING tensor.

#ifndef WEIR_TENSORFLOW_C_TF_TSTRING_H_
#define WEIR_TENSORFLOW_C_TF_TSTRING_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Where a string keeps its bytes: in itself, on the heap, at a distance from itself, or in memory
// that it does not own.
typedef enum TF_TString_Type {
  TF_TSTR_SMALL = 0,
  TF_TSTR_LARGE = 1,
  TF_TSTR_OFFSET = 2,
  TF_TSTR_VIEW = 3,
  TF_TSTR_TYPE_MASK = 3,
} TF_TString_Type;

// All zeros is the empty string.
typedef struct TF_TString {
  size_t opaque[3];
} TF_TString;

void TF_StringInit(TF_TString* string);
// Frees what the string owns.
void TF_StringDealloc(TF_TString* string);

// These take a string that is initialised.
void TF_StringCopy(TF_TString* string, const char* bytes, size_t size);
void TF_StringAssignView(TF_TString* string, const char* bytes, size_t size);

const char* TF_StringGetDataPointer(const TF_TString* string);
size_t TF_StringGetSize(const TF_TString* string);
size_t TF_StringGetCapacity(const TF_TString* string);
TF_TString_Type TF_StringGetType(const TF_TString* string);

// TensorFlow's headers define inline functions of these names.
#define TF_TString_Init TF_StringInit
#define TF_TString_Dealloc TF_StringDealloc
#define TF_TString_Copy TF_StringCopy
#define TF_TString_AssignView TF_StringAssignView
#define TF_TString_GetDataPointer TF_StringGetDataPointer
#define TF_TString_GetSize TF_StringGetSize
#define TF_TString_GetCapacity TF_StringGetCapacity
#define TF_TString_GetType TF_StringGetType

#ifdef __cplusplus
}
#endif

#endif  // WEIR_TENSORFLOW_C_TF_TSTRING_H_
