#include "runtime/compiled/packing.h"

#include <algorithm>
#include <cstring>

#include "runtime/core/float16.h"

namespace weir {
namespace {

template <typename T>
void ReadRow(const Packing& packing, int64_t matrix, int64_t row, T* values) {
  const T* source = packing.source.values<T>().data() + packing.offset + packing.matrices[matrix] +
                    packing.rows[row];
  if (packing.column_stride == 1) {
    std::copy_n(source, packing.columns, values);
  } else {
    for (int64_t i = 0; i < packing.columns; ++i) values[i] = source[i * packing.column_stride];
  }
  if (packing.column_scales.valid()) {
    const float* scales = packing.column_scales.values<float>().data();
    for (int64_t i = 0; i < packing.columns; ++i) values[i] *= scales[i];
  }
}

template <typename Packed, typename T>
void WriteRow(const Packing& packing, int64_t matrix, int64_t row, const T* values,
              std::byte* packed) {
  constexpr int64_t kRowsPerLane = std::max<int64_t>(1, 4 / sizeof(Packed));
  const int64_t in_lane = row % kRowsPerLane;
  Packed* target = reinterpret_cast<Packed*>(packed) + matrix * packing.matrix_size() +
                   (row - in_lane) * packing.panel_width + in_lane;
  for (int64_t first = 0; first < packing.columns; first += packing.panel_width) {
    const int64_t count = std::min<int64_t>(packing.panel_width, packing.columns - first);
    for (int64_t i = 0; i < count; ++i)
      target[i * kRowsPerLane] = static_cast<Packed>(values[first + i]);
    target += packing.panel_size();
  }
}

template <typename T, typename Packed = T>
void PackPlainRows(const Packing& packing, int64_t begin, int64_t end, std::byte* packed) {
  std::vector<T> values(packing.columns);
  for (int64_t matrix = 0; matrix < std::ssize(packing.matrices); ++matrix) {
    for (int64_t row = begin; row < end; ++row) {
      if (packing.rows[row] == Packing::kZeroRow) continue;
      ReadRow(packing, matrix, row, values.data());
      WriteRow<Packed>(packing, matrix, row, values.data(), packed);
    }
  }
}

// `sum` becomes the combination of the consecutive vectors at `terms`, which have its length.
void Combine(std::span<const double> factors, const float* terms, std::span<float> sum) {
  std::ranges::fill(sum, 0.0F);
  for (double wide : factors) {
    if (const auto factor = static_cast<float>(wide); factor != 0) {
      for (size_t i = 0; i < sum.size(); ++i) sum[i] += factor * terms[i];
    }
    terms += sum.size();
  }
}

void PackTransformedRows(const Packing& packing, int64_t begin, int64_t end, std::byte* packed) {
  const auto& [vertical, horizontal] = packing.transforms;
  std::vector<float> taps(packing.matrices.size() * packing.columns);
  std::vector<float> half_done(horizontal[0].size() * packing.columns);
  std::vector<float> done(packing.columns);
  for (int64_t row = begin; row < end; ++row) {
    for (int64_t tap = 0; tap < std::ssize(packing.matrices); ++tap) {
      ReadRow(packing, tap, row, &taps[tap * packing.columns]);
    }
    int64_t point = 0;
    for (const std::vector<double>& y_factors : vertical) {
      Combine(y_factors, taps.data(), half_done);
      for (const std::vector<double>& x_factors : horizontal) {
        Combine(x_factors, half_done.data(), done);
        WriteRow<float>(packing, point++, row, done.data(), packed);
      }
    }
  }
}

template <typename T>
void AppendBytes(std::string& text, std::span<const T> values) {
  text += StrCat(values.size(), ':');
  text.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

}  // namespace

int64_t Packing::size() const {
  const size_t points = transforms[0].size() * transforms[1].size();
  return static_cast<int64_t>(points > 0 ? points : matrices.size()) * matrix_size();
}

std::string IdentityOf(const Packing& packing) {
  std::string identity =
      StrCat(reinterpret_cast<uintptr_t>(packing.source.data()), ' ', packing.source.dtype(), ' ',
             packing.dtype, ' ', packing.offset, ' ', packing.columns, ' ', packing.column_stride,
             ' ', packing.panel_width, ' ', packing.transforms[0].size(), ' ',
             packing.transforms[1].size(), ' ');
  AppendBytes<int64_t>(identity, packing.matrices);
  AppendBytes<int64_t>(identity, packing.rows);
  if (packing.column_scales.valid()) AppendBytes(identity, packing.column_scales.values<float>());
  return identity;
}

void PackRows(const Packing& packing, int64_t begin, int64_t end, std::byte* packed) {
  if (!packing.transforms[0].empty()) return PackTransformedRows(packing, begin, end, packed);

  struct Conversion {
    DType from;
    DType to;
    decltype(&PackRows) pack;
  };
  static constexpr Conversion kConversions[] = {
      {DType::kFloat32, DType::kFloat32, PackPlainRows<float>},
      {DType::kFloat32, DType::kBFloat16, PackPlainRows<float, BFloat16>},
      {DType::kFloat64, DType::kFloat64, PackPlainRows<double>},
      {DType::kInt8, DType::kInt8, PackPlainRows<int8_t>},
      {DType::kInt8, DType::kInt16, PackPlainRows<int8_t, int16_t>},
      {DType::kUInt8, DType::kInt16, PackPlainRows<uint8_t, int16_t>},
      {DType::kInt16, DType::kInt16, PackPlainRows<int16_t>},
  };
  for (const auto& [from, to, pack] : kConversions) {
    if (from == packing.source.dtype() && to == packing.dtype)
      return pack(packing, begin, end, packed);
  }
  FailWith(StatusCode::kInternal, "cannot pack ", packing.source.dtype(), " as ", packing.dtype);
}

}  // namespace weir
