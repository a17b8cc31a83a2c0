#include "runtime/kernels/arithmetic.h"

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/core/dtype.h"
#include "runtime/core/float16.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

struct Operands {
  std::byte* target;
  std::span<const int64_t> target_rows;
  const std::byte* source;
  std::span<const int64_t> source_rows;
  int64_t row_size;
};

template <typename T>
constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

// The type in which sums and products of T are taken: integers must wrap, not overflow.
template <typename T>
using Ring = std::conditional_t<
    kIsHalf<T>, float,
    std::conditional_t<std::is_integral_v<T>,
                       std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, uint32_t>, T>>;

// The type in which quotients and comparisons of T are taken.
template <typename T>
using Ordered = std::conditional_t<kIsHalf<T>, float, T>;

template <typename T, typename Wide, typename Combine>
void Run(const Operands& operands, Combine combine) {
  const int64_t size = operands.row_size;
  for (size_t i = 0; i < operands.target_rows.size(); ++i) {
    T* __restrict to = reinterpret_cast<T*>(operands.target) + operands.target_rows[i] * size;
    const T* from = reinterpret_cast<const T*>(operands.source) + operands.source_rows[i] * size;
    for (int64_t j = 0; j < size; ++j) {
      to[j] = static_cast<T>(combine(static_cast<Wide>(to[j]), static_cast<Wide>(from[j])));
    }
  }
}

template <typename T>
T Quotient(T a, T b) {
  if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    if (b == -1) return static_cast<T>(-static_cast<Ring<T>>(a));
  }
  return a / b;
}

template <typename T>
void RequireDivisors(const Operands& operands) {
  if constexpr (std::is_integral_v<T>) {
    for (const int64_t row : operands.source_rows) {
      const T* divisors = reinterpret_cast<const T*>(operands.source) + row * operands.row_size;
      for (int64_t j = 0; j < operands.row_size; ++j) {
        Require(divisors[j] != 0, "integer division by zero");
      }
    }
  }
}

template <typename T>
void Combine(Combiner combiner, const Operands& operands) {
  using R = Ring<T>;
  using O = Ordered<T>;
  switch (combiner) {
    case Combiner::kAdd:
      return Run<T, R>(operands, [](R a, R b) { return a + b; });
    case Combiner::kSubtract:
      return Run<T, R>(operands, [](R a, R b) { return a - b; });
    case Combiner::kMultiply:
      return Run<T, R>(operands, [](R a, R b) { return a * b; });
    case Combiner::kDivide:
      RequireDivisors<T>(operands);
      return Run<T, O>(operands, [](O a, O b) { return Quotient(a, b); });
    case Combiner::kMinimum:
    case Combiner::kMaximum:
      break;
  }
  if constexpr (std::is_arithmetic_v<O>) {
    const bool largest = combiner == Combiner::kMaximum;
    Run<T, O>(operands,
              [largest](O a, O b) { return std::isnan(b) || (largest ? b > a : b < a) ? b : a; });
  } else {
    Fail("complex numbers have no order");
  }
}

using CombineFn = void (*)(Combiner, const Operands&);

template <typename... Types>
CombineFn CombineFor(DType dtype) {
  CombineFn found = nullptr;
  ((found = dtype == kDTypeOf<Types> ? &Combine<Types> : found), ...);
  Require(found != nullptr, "expected numbers, not ", dtype);
  return found;
}

}  // namespace

std::optional<Combiner> CombinerNamedIn(std::string_view op) {
  constexpr std::array<std::pair<std::string_view, Combiner>, 7> kWords = {{
      {"Add", Combiner::kAdd},
      {"Sub", Combiner::kSubtract},
      {"Mul", Combiner::kMultiply},
      {"Prod", Combiner::kMultiply},
      {"Div", Combiner::kDivide},
      {"Min", Combiner::kMinimum},
      {"Max", Combiner::kMaximum},
  }};
  for (const auto& [word, combiner] : kWords) {
    if (op.find(word) != std::string_view::npos) return combiner;
  }
  return std::nullopt;
}

void CombineRows(Combiner combiner, Tensor& target, std::span<const int64_t> target_rows,
                 const Tensor& source, std::span<const int64_t> source_rows, int64_t row_size) {
  Require(target.dtype() == source.dtype(), "expected ", target.dtype(), ", not ", source);
  Require(target_rows.size() == source_rows.size(), "the lists of rows differ in length");
  const CombineFn combine =
      CombineFor<float, double, Float16, BFloat16, int8_t, int16_t, int32_t, int64_t, uint8_t,
                 uint16_t, uint32_t, uint64_t, std::complex<float>, std::complex<double>>(
          target.dtype());
  if (row_size == 0) return;

  const int64_t target_count = target.size() / row_size;
  const int64_t source_count = source.size() / row_size;
  for (const int64_t row : target_rows) RequireIndex(row, target_count, "an index");
  for (const int64_t row : source_rows) RequireIndex(row, source_count, "an index");
  combine(combiner, {target.mutable_data(), target_rows, source.data(), source_rows, row_size});
}

void CombineInto(Combiner combiner, Tensor& target, const Tensor& source) {
  Require(target.shape() == source.shape(), "the shapes of ", target, " and ", source, " differ");
  constexpr std::array<int64_t, 1> kFirstRow = {0};
  CombineRows(combiner, target, kFirstRow, source, kFirstRow, target.size());
}

Tensor Converted(const Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype) return tensor;
  return Tensor::FromDoubles(dtype, tensor.shape(), tensor.ToDoubles());
}

Tensor Widened(const Tensor& tensor) {
  const bool is_half = tensor.dtype() == DType::kFloat16 || tensor.dtype() == DType::kBFloat16;
  return is_half ? Converted(tensor, DType::kFloat32) : tensor;
}

}  // namespace weir::kernels
