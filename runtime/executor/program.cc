#include "runtime/executor/program.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

#include "runtime/core/status.h"

namespace weir::executor {
namespace {

void RequireIndex(int64_t index, int64_t count, const char* what) {
  Require(index >= 0 && index < count, "the host program has no ", what, " ", index);
}

void VerifyOperands(const Program& program, const Function& function,
                    const std::vector<Operand>& operands) {
  for (const Operand& operand : operands) {
    if (operand.source == Operand::Source::kConstant) {
      RequireIndex(operand.index, std::ssize(program.constants), "constant");
    } else {
      RequireIndex(operand.index, function.register_count, "register");
    }
  }
}

bool HasRightForm(const Instruction& instruction) {
  const size_t callees = instruction.callees.size();
  if (instruction.joins_wave && instruction.opcode != Opcode::kKernel) return false;
  switch (instruction.opcode) {
    case Opcode::kKernel:
      return callees == 0;
    case Opcode::kCluster:
      return callees <= 1;
    case Opcode::kCall:
      return callees == 1;
    case Opcode::kIf:
      return callees == 2;
    case Opcode::kCase:
      return callees >= 1;
    case Opcode::kWhile:
      return callees == 2 && std::ssize(instruction.operands) == instruction.result_count;
  }
  return false;
}

void VerifyCalls(const Program& program, const Instruction& instruction) {
  const bool chooses = instruction.opcode == Opcode::kIf || instruction.opcode == Opcode::kCase;
  const int64_t arguments = std::ssize(instruction.operands) - (chooses ? 1 : 0);
  for (size_t position = 0; position < instruction.callees.size(); ++position) {
    RequireIndex(instruction.callees[position], std::ssize(program.functions), "function");
    const Function& callee = program.functions[instruction.callees[position]];
    const bool is_condition = instruction.opcode == Opcode::kWhile && position == 0;
    Require(callee.argument_count == arguments &&
                std::ssize(callee.results) == (is_condition ? 1 : instruction.result_count),
            "function '", callee.name, "' does not fit its call");
  }
}

void VerifyFunction(const Program& program, const Function& function) {
  int64_t written = function.argument_count;
  Require(written >= 0, "function '", function.name, "' is malformed");
  bool follows_kernel = false;
  for (const Instruction& instruction : function.instructions) {
    Require(HasRightForm(instruction) && instruction.first_result == written &&
                instruction.result_count >= 0 && (follows_kernel || !instruction.joins_wave),
            "function '", function.name, "' has a malformed instruction");
    written += instruction.result_count;
    follows_kernel = instruction.opcode == Opcode::kKernel;

    if (instruction.opcode == Opcode::kCluster) {
      RequireIndex(instruction.target, std::ssize(program.clusters), "cluster");
    } else {
      RequireIndex(instruction.target, std::ssize(program.nodes), "node");
    }
    for (const int32_t unused : instruction.unused_results) {
      RequireIndex(unused, function.register_count, "register");
    }
    VerifyOperands(program, function, instruction.operands);
    VerifyCalls(program, instruction);
  }
  Require(written == function.register_count, "function '", function.name, "' is malformed");
  VerifyOperands(program, function, function.results);
}

}  // namespace

int Program::FindFunction(std::string_view name) const {
  for (size_t index = 0; index < functions.size(); ++index) {
    if (functions[index].name == name) return static_cast<int>(index);
  }
  return -1;
}

void Program::Verify() const {
  for (const Function& function : functions) VerifyFunction(*this, function);
}

}  // namespace weir::executor
