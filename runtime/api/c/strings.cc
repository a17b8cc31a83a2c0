// Programs that were built with TensorFlow's headers read and write a TF_TString with inline code,
// so its layout, and the use of malloc for its bytes, are part of the ABI.

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "tensorflow/c/tf_tstring.h"

namespace {

static_assert(std::endian::native == std::endian::little);

// Every form starts with its size, shifted left to make room for its type.
constexpr int kTypeBits = 2;
constexpr size_t kSmallCapacity = sizeof(TF_TString) - 2;
constexpr size_t kAllocationStep = 16;

// Positions among the string's three words.
constexpr int kSize = 0;
constexpr int kViewedBytes = 1;
constexpr int kCapacity = 1;
constexpr int kOwnedBytes = 2;

size_t SizeWord(size_t size, TF_TString_Type type) { return size << kTypeBits | type; }

}  // namespace

void TF_StringInit(TF_TString* string) { *string = {}; }

void TF_StringDealloc(TF_TString* string) {
  if (TF_StringGetType(string) != TF_TSTR_LARGE) return;
  std::free(reinterpret_cast<void*>(string->opaque[kOwnedBytes]));
  TF_StringInit(string);
}

void TF_StringCopy(TF_TString* string, const char* bytes, size_t size) {
  // The bytes may be the string's own, so it changes last.
  TF_TString copy = {};
  char* storage = reinterpret_cast<char*>(&copy) + 1;
  if (size <= kSmallCapacity) {
    copy.opaque[kSize] = SizeWord(size, TF_TSTR_SMALL);
  } else {
    const size_t capacity = size | (kAllocationStep - 1);
    storage = static_cast<char*>(std::malloc(capacity + 1));
    if (storage == nullptr) return;
    copy = {{SizeWord(size, TF_TSTR_LARGE), capacity, reinterpret_cast<size_t>(storage)}};
  }
  if (size > 0) std::memcpy(storage, bytes, size);
  storage[size] = '\0';

  TF_StringDealloc(string);
  *string = copy;
}

void TF_StringAssignView(TF_TString* string, const char* bytes, size_t size) {
  TF_StringDealloc(string);
  *string = {{SizeWord(size, TF_TSTR_VIEW), reinterpret_cast<size_t>(bytes)}};
}

TF_TString_Type TF_StringGetType(const TF_TString* string) {
  return static_cast<TF_TString_Type>(string->opaque[kSize] & TF_TSTR_TYPE_MASK);
}

const char* TF_StringGetDataPointer(const TF_TString* string) {
  const char* self = reinterpret_cast<const char*>(string);
  switch (TF_StringGetType(string)) {
    case TF_TSTR_SMALL:
      return self + 1;
    case TF_TSTR_LARGE:
      return reinterpret_cast<const char*>(string->opaque[kOwnedBytes]);
    case TF_TSTR_OFFSET:
      // The distance follows a size of 32 bits.
      return self + (string->opaque[kSize] >> 32);
    default:
      return reinterpret_cast<const char*>(string->opaque[kViewedBytes]);
  }
}

size_t TF_StringGetSize(const TF_TString* string) {
  const size_t word = string->opaque[kSize];
  switch (TF_StringGetType(string)) {
    case TF_TSTR_SMALL:
      return static_cast<uint8_t>(word) >> kTypeBits;
    case TF_TSTR_OFFSET:
      return static_cast<uint32_t>(word) >> kTypeBits;
    default:
      return word >> kTypeBits;
  }
}

size_t TF_StringGetCapacity(const TF_TString* string) {
  const TF_TString_Type type = TF_StringGetType(string);
  if (type == TF_TSTR_SMALL) return kSmallCapacity;
  return type == TF_TSTR_LARGE ? string->opaque[kCapacity] : 0;
}
