// Writes and reads nested structs and lists, from one listing of each struct's fields.
//
// A `Format` has `VisitFields(record, visit)`, which calls `visit` with all of a record's fields.
// It may also have `Write(writer, value)` and `Read(reader, value)` for types of its own encoding.

#ifndef WEIR_RUNTIME_CORE_RECORDS_H_
#define WEIR_RUNTIME_CORE_RECORDS_H_

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "runtime/core/byte_stream.h"

namespace weir {

template <typename Format, typename T>
void WriteRecord(ByteWriter& writer, const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    writer.WriteInteger(std::bit_cast<int64_t>(double{value}));
  } else if constexpr (std::is_scalar_v<T>) {
    writer.WriteInteger(static_cast<int64_t>(value));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    writer.WriteString(value);
  } else if constexpr (std::is_same_v<T, Extent>) {
    writer.WriteExtent(value);
  } else if constexpr (std::is_same_v<T, Tensor>) {
    writer.WriteTensor(value);
  } else if constexpr (requires { Format::Write(writer, value); }) {
    Format::Write(writer, value);
  } else if constexpr (requires { value.begin(); }) {
    writer.WriteInteger(std::ssize(value));
    for (const auto& item : value) WriteRecord<Format>(writer, item);
  } else {
    Format::VisitFields(value,
                        [&](const auto&... fields) { (WriteRecord<Format>(writer, fields), ...); });
  }
}

template <typename Format, typename T>
void ReadRecord(ByteReader& reader, T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    value = static_cast<T>(std::bit_cast<double>(reader.ReadInteger()));
  } else if constexpr (std::is_scalar_v<T>) {
    value = static_cast<T>(reader.ReadInteger());
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    value = reader.ReadString();
  } else if constexpr (std::is_same_v<T, Extent>) {
    value = reader.ReadExtent();
  } else if constexpr (std::is_same_v<T, Tensor>) {
    value = reader.ReadTensor();
  } else if constexpr (requires { Format::Read(reader, value); }) {
    Format::Read(reader, value);
  } else if constexpr (requires { value.begin(); }) {
    [[maybe_unused]] const int64_t count = reader.ReadCount();
    // An array keeps its size.
    if constexpr (requires { value.clear(); }) value = T(count);
    for (auto& item : value) ReadRecord<Format>(reader, item);
  } else {
    Format::VisitFields(value, [&](auto&... fields) { (ReadRecord<Format>(reader, fields), ...); });
  }
}

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_RECORDS_H_
