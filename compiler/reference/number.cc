#include "compiler/reference/number.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>

#include "runtime/core/float16.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

constexpr int kBitsPerByte = 8;
constexpr int64_t kChunk = 256;

template <typename T>
Number Widen(T value) {
  if constexpr (std::is_integral_v<T>) {
    return Number::OfInteger(static_cast<int64_t>(value));
  } else if constexpr (std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>) {
    return Number::OfReal(static_cast<float>(value));
  } else {
    return Number::OfComplex(value);
  }
}

template <typename T>
T Narrow(Number number) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(number.bits());
  } else if constexpr (requires(T value) { value.imag(); }) {
    return T(number.complex());
  } else {
    return T(number.real());
  }
}

// Calls `visit` with a value of the type that stores `dtype`.
template <typename Visitor>
void WithStorageType(DType dtype, Visitor visit) {
  switch (dtype) {
    case DType::kBool:
      return visit(bool{});
    case DType::kInt8:
      return visit(int8_t{});
    case DType::kInt16:
      return visit(int16_t{});
    case DType::kInt32:
      return visit(int32_t{});
    case DType::kUInt8:
      return visit(uint8_t{});
    case DType::kUInt16:
      return visit(uint16_t{});
    case DType::kUInt32:
      return visit(uint32_t{});
    case DType::kInt64:
    case DType::kUInt64:
      return visit(uint64_t{});
    case DType::kFloat16:
      return visit(Float16{});
    case DType::kBFloat16:
      return visit(BFloat16{});
    case DType::kFloat32:
      return visit(float{});
    case DType::kFloat64:
      return visit(double{});
    case DType::kComplex64:
      return visit(std::complex<float>{});
    case DType::kComplex128:
      return visit(Complex{});
    default:
      Unsupported("cannot compute with ", dtype);
  }
}

void Read(DType dtype, const std::byte* data, int64_t first, std::span<Number> numbers) {
  WithStorageType(dtype, [&]<typename T>(T value) {
    const std::byte* next = data + first * sizeof(T);
#pragma clang loop unroll(disable) vectorize(disable)
    for (Number& number : numbers) {
      std::memcpy(&value, next, sizeof(T));
      number = Widen(value);
      next += sizeof(T);
    }
  });
}

void Write(std::span<const Number> numbers, DType dtype, std::byte* data, int64_t first) {
  WithStorageType(dtype, [&]<typename T>(T value) {
    std::byte* next = data + first * sizeof(T);
#pragma clang loop unroll(disable) vectorize(disable)
    for (const Number number : numbers) {
      value = Narrow<T>(number);
      std::memcpy(next, &value, sizeof(T));
      next += sizeof(T);
    }
  });
}

Number Saturate(double value, DType to) {
  const bool is_signed = IsSignedInteger(to);
  const int value_bits = kBitsPerByte * SizeOf(to) - (is_signed ? 1 : 0);
  const uint64_t highest = ~uint64_t{0} >> (kBitsPerByte * sizeof(uint64_t) - value_bits);
  const double limit = std::ldexp(1.0, value_bits);
  if (value >= limit) {
    return Number::OfBits(highest);
  }
  if (value >= 0) {
    return Number::OfBits(static_cast<uint64_t>(value));
  }
  if (!is_signed || std::isnan(value)) {
    return {};
  }
  return Number::OfInteger(static_cast<int64_t>(std::max(value, -limit)));
}

// Going to float by way of double would round twice.
template <typename Integer>
Number IntegerToFloat(Integer value, DType to) {
  return Number::OfReal(ComponentType(to) == DType::kFloat32 ? static_cast<float>(value)
                                                             : static_cast<double>(value));
}

// An integer that is ordered as IEEE 754's total order has `value`.
int64_t TotalOrderKey(double value) {
  const auto bits = std::bit_cast<int64_t>(value);
  return bits < 0 ? bits ^ std::numeric_limits<int64_t>::max() : bits;
}

}  // namespace

Family FamilyOf(DType dtype) {
  if (IsFloat(dtype)) {
    return Family::kReal;
  }
  if (IsComplex(dtype)) {
    return Family::kComplex;
  }
  if (dtype == DType::kBool) {
    return Family::kBool;
  }
  return IsSignedInteger(dtype) ? Family::kSigned : Family::kUnsigned;
}

void Load(const Tensor& tensor, int64_t first, std::span<Number> numbers) {
  Read(tensor.dtype(), tensor.data(), first, numbers);
}

void Store(std::span<const Number> numbers, Tensor& tensor, int64_t first) {
  Write(numbers, tensor.dtype(), tensor.mutable_data(), first);
}

Number Load(const Tensor& tensor, int64_t index) {
  Number number;
  Load(tensor, index, {&number, 1});
  return number;
}

void Store(Number number, Tensor& tensor, int64_t index) { Store({&number, 1}, tensor, index); }

Number Reinterpret(Number number, DType from, DType to) {
  std::array<std::byte, sizeof(Complex)> bytes = {};
  Write({&number, 1}, from, bytes.data(), 0);
  Read(to, bytes.data(), 0, {&number, 1});
  return number;
}

int64_t Ordinal(double value, DType dtype) {
  const int64_t steps =
      Reinterpret(Number::OfReal(std::abs(value)), dtype, DType::kInt64).integer();
  return value < 0 ? -steps : steps;
}

std::strong_ordering TotalOrder(Number a, Number b, Family family) {
  if (family == Family::kReal) {
    return TotalOrderKey(a.real()) <=> TotalOrderKey(b.real());
  }
  return family == Family::kSigned ? a.integer() <=> b.integer() : a.bits() <=> b.bits();
}

Number Convert(Number number, Family from, DType to) {
  const bool from_float = from == Family::kReal || from == Family::kComplex;
  switch (FamilyOf(to)) {
    case Family::kBool:
      return Number::OfBool(from_float ? number.real() != 0 : number.bits() != 0);
    case Family::kSigned:
    case Family::kUnsigned:
      return from_float ? Saturate(number.real(), to) : number;
    default:
      if (from_float) {
        return number;
      }
      return from == Family::kSigned ? IntegerToFloat(number.integer(), to)
                                     : IntegerToFloat(number.bits(), to);
  }
}

Tensor Convert(const Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype) {
    return tensor;
  }
  Tensor result = Tensor::Uninitialized(dtype, tensor.shape());
  const Family from = FamilyOf(tensor.dtype());
  std::array<Number, kChunk> buffer;
  for (int64_t first = 0; first < tensor.size(); first += kChunk) {
    const std::span<Number> numbers(buffer.data(), std::min(kChunk, tensor.size() - first));
    Load(tensor, first, numbers);
    if (from != FamilyOf(dtype)) {
      for (Number& number : numbers) {
        number = Convert(number, from, dtype);
      }
    }
    Store(numbers, result, first);
  }
  return result;
}

}  // namespace weir::reference
