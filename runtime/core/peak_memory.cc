#include "runtime/core/peak_memory.h"

#include <fstream>
#include <string>

namespace weir {

double PeakResidentMegabytes() {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes / 1024;
}

}  // namespace weir
