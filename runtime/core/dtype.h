// The element types of tensors.

#ifndef WEIR_RUNTIME_CORE_DTYPE_H_
#define WEIR_RUNTIME_CORE_DTYPE_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir {

// The numbers are those of TensorFlow's DataType.
enum class DType : uint8_t {
  kInvalid = 0,
  kFloat32 = 1,
  kFloat64 = 2,
  kInt32 = 3,
  kUInt8 = 4,
  kInt16 = 5,
  kInt8 = 6,
  kString = 7,
  kComplex64 = 8,
  kInt64 = 9,
  kBool = 10,
  kQInt8 = 11,
  kQUInt8 = 12,
  kQInt32 = 13,
  kBFloat16 = 14,
  kQInt16 = 15,
  kQUInt16 = 16,
  kUInt16 = 17,
  kComplex128 = 18,
  kFloat16 = 19,
  kResource = 20,
  kVariant = 21,
  kUInt32 = 22,
  kUInt64 = 23,
};

// Names are NumPy's and TensorFlow's Python names: "float32", "qint8", "string".
std::string_view ToString(DType dtype);
std::optional<DType> DTypeFromName(std::string_view name);
std::optional<DType> DTypeFromNumber(int64_t number);

// Bytes per element; 0 for strings, resources and variants, which are not plain bytes.
int SizeOf(DType dtype);

bool IsFloat(DType dtype);
bool IsComplex(DType dtype);
bool IsSignedInteger(DType dtype);
bool IsUnsignedInteger(DType dtype);
bool IsQuantized(DType dtype);
inline bool IsInteger(DType dtype) { return IsSignedInteger(dtype) || IsUnsignedInteger(dtype); }
inline bool IsPlainData(DType dtype) { return SizeOf(dtype) > 0; }

// The type of a complex number's parts, or the integer that stores a quantised
// value. Any other type is its own.
DType ComponentType(DType dtype);

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_DTYPE_H_
