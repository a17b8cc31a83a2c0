#include "runtime/aot/cpu_features.h"

#include <sys/auxv.h>

namespace weir::aot {
namespace {

struct Feature {
  std::string_view name;
  int word;
  int bit;
};

// Linux's bits for Arm and POWER. Older kernels and emulators say nothing of RISC-V's vectors.
constexpr Feature kFeatures[] = {
    {"neon", AT_HWCAP, 1},
    {"fullfp16", AT_HWCAP, 10},
    {"dotprod", AT_HWCAP, 20},
    {"sve", AT_HWCAP, 22},
    {"sve2", AT_HWCAP2, 1},
    {"i8mm", AT_HWCAP2, 13},
    {"bf16", AT_HWCAP2, 14},
    {"vsx", AT_HWCAP, 7},
    {"power9-vector", AT_HWCAP2, 23},
    {"power10-vector", AT_HWCAP2, 18},
};

}  // namespace

bool CpuLacks(std::string_view feature) {
  for (const auto& [name, word, bit] : kFeatures) {
    if (feature == name) return (getauxval(word) >> bit & 1) == 0;
  }
  return false;
}

}  // namespace weir::aot
