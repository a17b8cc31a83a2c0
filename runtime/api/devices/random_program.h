// For tests: random StableHLO programs with random shardings.

#ifndef WEIR_RUNTIME_API_DEVICES_RANDOM_PROGRAM_H_
#define WEIR_RUNTIME_API_DEVICES_RANDOM_PROGRAM_H_

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::devices {

// Its numbers are small integers, so that the order of a sum changes nothing.
struct RandomProgram {
  std::string text;
  std::vector<Tensor> arguments;
  // From the reference engine on one device, which ignores the shardings.
  std::vector<Tensor> results;
};

RandomProgram MakeRandomProgram(uint32_t seed);

}  // namespace weir::devices

#endif  // WEIR_RUNTIME_API_DEVICES_RANDOM_PROGRAM_H_
