// Fields of file formats that store the low byte first.
#ifndef WEIR_RUNTIME_KERNELS_LITTLE_ENDIAN_H_
#define WEIR_RUNTIME_KERNELS_LITTLE_ENDIAN_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/core/status.h"

namespace weir::kernels {

// The unsigned field of `size` bytes at `offset`. Throws Failure if the file ends before it.
inline uint32_t ReadLittleEndian(std::string_view file, size_t offset, size_t size) {
  Require(offset + size <= file.size(), "the file is cut short: it has only ", file.size(),
          " bytes");
  uint32_t value = 0;
  for (size_t i = size; i-- > 0;) value = value << 8 | static_cast<uint8_t>(file[offset + i]);
  return value;
}

inline void AppendLittleEndian(std::string& file, uint32_t value, size_t size) {
  for (size_t i = 0; i < size; ++i) file.push_back(static_cast<char>(value >> (8 * i)));
}

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_LITTLE_ENDIAN_H_
