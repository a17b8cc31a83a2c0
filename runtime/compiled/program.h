// What the code generator produces: a plain value that can be stored, mapped or linked.

#ifndef WEIR_RUNTIME_COMPILED_PROGRAM_H_
#define WEIR_RUNTIME_COMPILED_PROGRAM_H_

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/core/byte_stream.h"
#include "runtime/core/extent.h"
#include "runtime/core/tensor.h"

namespace weir {

// A generated kernel. It does tasks [begin, end) and returns 0, or 1 if its check fails.
using KernelFunction = int32_t (*)(std::byte* const* operands, const int64_t* symbols,
                                   int64_t begin, int64_t end);

struct CompiledProgram {
  struct TensorType {
    DType dtype;
    Extents shape;
  };

  enum class Space : uint8_t {
    kArgument,
    kResult,
    kConstant,
    // Placed in the arena, where it lives from its first instruction to its last.
    kArena,
    // As kArena, but each thread has its own, for the length of one task.
    kThread,
  };

  struct Buffer {
    Space space;
    // Which argument, result or constant.
    int index = 0;
    Extent bytes;
    int first_use = 0;
    int last_use = 0;
    // If not empty, the bytes that it repeats when it is placed.
    std::string preset;
  };

  struct Call {
    int kernel;
    // Each operand is a buffer's address plus an offset in bytes.
    std::vector<int> buffers;
    Extents offsets;
    // How many of the kernel's tasks make one task of the instruction.
    Extent stride = 1;
  };

  enum class Opcode : uint8_t {
    // Makes `calls`, in order, for each of `count` tasks. Tasks may run on any thread.
    kRun,
    // Copies `count` bytes from buffers[0] to buffers[1].
    kCopy,
    // Repeats the bytes of `text` over `count` bytes of buffers[0], at each offset
    // layout[0] + i * layout[2] + j * layout[4]... for i < layout[1], j < layout[3]...
    kFill,
    // Writes to buffers[0] the int64 positions that stably sort each of `count` rows
    // of layout[0] elements. calls[0] takes two positions and tells if they are in order.
    kSort,
    // Goes to targets[i], for the int32 i in buffers[0]; to the last if there is no such target.
    kBranch,
    // Goes to targets[0].
    kJump,
  };

  struct Instruction {
    Opcode opcode;
    Extent count;
    std::vector<Call> calls;
    std::vector<int> buffers;
    Extents layout;
    std::vector<int> targets;
    // For kRun, the error to give if a kernel's check fails.
    std::string text;
    // For kRun in a loop: every other iteration takes the tasks backwards, and so
    // starts on the weights that the last one left in cache.
    bool alternates = false;

    // What the instruction costs: it decides on threads, and labels profiles.
    Extent flops;
    Extent bytes;
    std::string label;
    std::string nodes;
  };

  // Each symbol is, by itself, a dimension of some argument.
  std::vector<TensorType> arguments;
  std::vector<TensorType> results;
  std::vector<Tensor> constants;
  std::vector<Buffer> buffers;
  std::vector<Instruction> instructions;

  // The kernels' symbols, and the relocatable object files that define them.
  std::vector<std::string> kernels;
  std::vector<std::string> objects;
};

void WriteProgram(const CompiledProgram& program, ByteWriter& writer);

// Throws a Failure if the bytes are malformed. A program holds native code, so
// it must come from a trusted place. Its constants are views of the bytes.
CompiledProgram ReadProgram(ByteReader& reader);

}  // namespace weir

#endif  // WEIR_RUNTIME_COMPILED_PROGRAM_H_
