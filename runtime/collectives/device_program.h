// What one logical device does: it computes, exchanges with the others, and computes on.

#ifndef WEIR_RUNTIME_COLLECTIVES_DEVICE_PROGRAM_H_
#define WEIR_RUNTIME_COLLECTIVES_DEVICE_PROGRAM_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/collectives/team.h"
#include "runtime/core/tensor.h"

namespace weir::collectives {

struct Block;

// Operands and results are the numbers of registers.
struct Step {
  enum class Kind : uint8_t {
    // Runs segment `number`, a piece of the program without communication.
    kCompute,
    // Performs exchange `number`.
    kExchange,
    // Runs the second block on its own results for as long as the first gives true.
    kWhile,
    // Runs the block that its operand numbers; the last stands for any other number.
    kCase,
  };

  Kind kind = Kind::kCompute;
  int number = 0;
  std::vector<int> operands;
  std::vector<int> results;
  std::vector<Block> blocks;
  // The registers that nothing reads afterwards.
  std::vector<int> released;
};

// Its steps may also read the registers of the blocks around it.
struct Block {
  std::vector<int> arguments;
  std::vector<Step> steps;
  std::vector<int> results;
};

// The same for all devices. The segments' code is kept elsewhere.
struct DeviceProgram {
  Block main;
  std::vector<Exchange> exchanges;
  int register_count = 0;
};

using SegmentRunner =
    std::function<std::vector<Tensor>(int segment, const std::vector<Tensor>& arguments)>;

// Runs `program` as the local `device` of `team`. Throws a Failure.
std::vector<Tensor> RunOnDevice(const DeviceProgram& program, std::vector<Tensor> arguments,
                                Team& team, int device, const SegmentRunner& run_segment);

}  // namespace weir::collectives

#endif  // WEIR_RUNTIME_COLLECTIVES_DEVICE_PROGRAM_H_
