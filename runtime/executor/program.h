// The host's part of a model, as a plain value: functions over registers that hold tensors.

#ifndef WEIR_RUNTIME_EXECUTOR_PROGRAM_H_
#define WEIR_RUNTIME_EXECUTOR_PROGRAM_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/byte_stream.h"
#include "runtime/core/tensor.h"

namespace weir::executor {

struct Operand {
  enum class Source : uint8_t {
    kConstant,
    kRegister,
    // The last read of a register, which gives up its tensor. Each register that is read has one.
    kLastUse,
  };

  Source source = Source::kRegister;
  int32_t index = 0;
};

enum class Opcode : uint8_t {
  // Runs the host kernel of node `target`.
  kKernel,
  // Runs cluster `target`, or if that has no compiled form for the call, its one callee.
  kCluster,
  // Calls its one callee.
  kCall,
  // The first operand picks one of two callees, which takes the other operands.
  kIf,
  // The first operand is the callee's position; the last callee stands for any other number.
  kCase,
  // Calls the second callee on its own results for as long as the first returns true.
  kWhile,
};

struct Instruction {
  Opcode opcode = Opcode::kKernel;
  // A kernel that may run side by side with the kernels before it, back to the first that lacks
  // this flag. They form a wave.
  bool joins_wave = false;
  // The cluster for kCluster, else the node.
  int32_t target = 0;
  // The results go to consecutive registers.
  int32_t first_result = 0;
  int32_t result_count = 0;
  std::vector<Operand> operands;
  std::vector<int32_t> callees;
  // The registers of the results that nothing reads.
  std::vector<int32_t> unused_results;
  // For kCluster, whose program gives quantised results as plain integers. May be left empty.
  std::vector<DType> result_dtypes;
};

// The arguments arrive in the first registers. Each register is written once.
struct Function {
  std::string name;
  int32_t argument_count = 0;
  int32_t register_count = 0;
  std::vector<Instruction> instructions;
  std::vector<Operand> results;
};

// What a kernel is made from, and what its errors name.
struct Node {
  std::string name;
  std::string op;
  Attributes attributes;
};

struct Program {
  // The function's position, or -1.
  int FindFunction(std::string_view name) const;

  // Throws a Failure unless every index is in range and every call has the right arity.
  void Verify() const;

  void Write(ByteWriter& writer) const;
  // Throws a Failure if the bytes are no valid program.
  static Program Read(ByteReader& reader);

  std::vector<Function> functions;
  std::vector<Node> nodes;
  std::vector<Tensor> constants;
  // The clusters' names. Their code is kept elsewhere.
  std::vector<std::string> clusters;
};

}  // namespace weir::executor

#endif  // WEIR_RUNTIME_EXECUTOR_PROGRAM_H_
