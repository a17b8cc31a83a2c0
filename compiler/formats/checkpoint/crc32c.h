// The CRC-32C sums that guard a checkpoint's index and tensors.

#ifndef WEIR_COMPILER_FORMATS_CHECKPOINT_CRC32C_H_
#define WEIR_COMPILER_FORMATS_CHECKPOINT_CRC32C_H_

#include <cstdint>
#include <string_view>

namespace weir::formats {

// The sum of `bytes`, after bytes whose sum was `crc`. Uses the CPU's instruction if it has one.
uint32_t Crc32c(std::string_view bytes, uint32_t crc = 0);

// The same for a string's length, which counts as 32 bits if it fits them.
uint32_t Crc32cOfLength(uint64_t length, uint32_t crc);

// The same as Crc32c, on any CPU.
uint32_t PortableCrc32c(std::string_view bytes, uint32_t crc = 0);

// The scrambled form in which a sum is stored.
uint32_t MaskCrc(uint32_t crc);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_CHECKPOINT_CRC32C_H_
