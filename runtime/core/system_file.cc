#include "runtime/core/system_file.h"

#include <cstdio>
#include <cstdlib>

namespace weir {

// A C++ stream would add its locales, half a megabyte, to every library that is compiled ahead of
// time.
std::array<int64_t, 2> ReadTwoNumbers(const char* path) {
  std::array<char, 64> line{};
  if (std::FILE* file = std::fopen(path, "re")) {
    std::fread(line.data(), 1, line.size() - 1, file);
    std::fclose(file);
  }
  char* rest = nullptr;
  const int64_t first = std::strtoll(line.data(), &rest, 10);
  return {first, std::strtoll(rest, nullptr, 10)};
}

}  // namespace weir
