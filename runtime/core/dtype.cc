#include "runtime/core/dtype.h"

#include <array>

namespace weir {
namespace {

enum class Kind { kOther, kFloat, kComplex, kSigned, kUnsigned, kQuantized };

struct Traits {
  std::string_view name;
  int size;
  Kind kind;
  DType component = DType::kInvalid;
};

// Indexed by DType.
constexpr std::array<Traits, 24> kTraits = {{
    {"invalid", 0, Kind::kOther},
    {"float32", 4, Kind::kFloat},
    {"float64", 8, Kind::kFloat},
    {"int32", 4, Kind::kSigned},
    {"uint8", 1, Kind::kUnsigned},
    {"int16", 2, Kind::kSigned},
    {"int8", 1, Kind::kSigned},
    {"string", 0, Kind::kOther},
    {"complex64", 8, Kind::kComplex, DType::kFloat32},
    {"int64", 8, Kind::kSigned},
    {"bool", 1, Kind::kOther},
    {"qint8", 1, Kind::kQuantized, DType::kInt8},
    {"quint8", 1, Kind::kQuantized, DType::kUInt8},
    {"qint32", 4, Kind::kQuantized, DType::kInt32},
    {"bfloat16", 2, Kind::kFloat},
    {"qint16", 2, Kind::kQuantized, DType::kInt16},
    {"quint16", 2, Kind::kQuantized, DType::kUInt16},
    {"uint16", 2, Kind::kUnsigned},
    {"complex128", 16, Kind::kComplex, DType::kFloat64},
    {"float16", 2, Kind::kFloat},
    {"resource", 0, Kind::kOther},
    {"variant", 0, Kind::kOther},
    {"uint32", 4, Kind::kUnsigned},
    {"uint64", 8, Kind::kUnsigned},
}};

const Traits& TraitsOf(DType dtype) {
  auto index = static_cast<size_t>(dtype);
  return kTraits[index < kTraits.size() ? index : 0];
}

}  // namespace

std::string_view ToString(DType dtype) { return TraitsOf(dtype).name; }

std::optional<DType> DTypeFromName(std::string_view name) {
  for (size_t i = 1; i < kTraits.size(); ++i) {
    if (kTraits[i].name == name) return static_cast<DType>(i);
  }
  return std::nullopt;
}

std::optional<DType> DTypeFromNumber(int64_t number) {
  if (number < 1 || number >= std::ssize(kTraits)) return std::nullopt;
  return static_cast<DType>(number);
}

int SizeOf(DType dtype) { return TraitsOf(dtype).size; }
bool IsFloat(DType dtype) { return TraitsOf(dtype).kind == Kind::kFloat; }
bool IsComplex(DType dtype) { return TraitsOf(dtype).kind == Kind::kComplex; }
bool IsSignedInteger(DType dtype) { return TraitsOf(dtype).kind == Kind::kSigned; }
bool IsUnsignedInteger(DType dtype) { return TraitsOf(dtype).kind == Kind::kUnsigned; }
bool IsQuantized(DType dtype) { return TraitsOf(dtype).kind == Kind::kQuantized; }

DType ComponentType(DType dtype) {
  DType component = TraitsOf(dtype).component;
  return component == DType::kInvalid ? dtype : component;
}

}  // namespace weir
