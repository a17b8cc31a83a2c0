// Reads the small files in which the system states its limits.

#ifndef WEIR_RUNTIME_CORE_SYSTEM_FILE_H_
#define WEIR_RUNTIME_CORE_SYSTEM_FILE_H_

#include <array>
#include <cstdint>

namespace weir {

// The numbers that a file starts with, or zeros.
std::array<int64_t, 2> ReadTwoNumbers(const char* path);

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_SYSTEM_FILE_H_
