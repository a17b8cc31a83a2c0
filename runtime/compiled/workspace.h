// The memory of one run of a compiled program, kept for the next.

#ifndef WEIR_RUNTIME_COMPILED_WORKSPACE_H_
#define WEIR_RUNTIME_COMPILED_WORKSPACE_H_

#include <memory>
#include <span>
#include <vector>

#include "runtime/compiled/program.h"

namespace weir {

// Fills `bytes` bytes with copies of `element`.
void Repeat(std::string_view element, std::byte* start, int64_t bytes);

class Workspace {
 public:
  explicit Workspace(const CompiledProgram& program);

  // Checks the arguments, makes the results, and gives every buffer an address.
  // The arena is planned anew only when the shapes or the threads change.
  void Bind(std::span<const Tensor> arguments, std::vector<Tensor>& results, int threads);

  std::span<const int64_t> symbols() const { return symbols_; }
  std::byte* address(int buffer) const { return addresses_[buffer]; }

  // The operands of an instruction's call, for one thread.
  std::byte* const* operands(size_t instruction, size_t call, int thread) const {
    return operands_.data() + thread * operand_buffers_.size() +
           first_operand_[first_call_[instruction] + call];
  }

 private:
  // Returns whether a symbol changed.
  bool BindSymbols(std::span<const Tensor> arguments);
  void PlaceBuffers(int threads);

  const CompiledProgram& program_;
  std::vector<int64_t> symbols_;
  int threads_ = 0;

  std::shared_ptr<std::byte> arena_;
  int64_t arena_bytes_ = -1;
  std::vector<std::byte*> addresses_;
  // The buffers, and the operands, that are arguments or results.
  std::vector<int> callers_buffers_;
  std::vector<size_t> callers_operands_;

  // Every call's operands in one list: as buffers, and as addresses once per thread.
  std::vector<int> operand_buffers_;
  std::vector<int64_t> operand_offsets_;
  std::vector<std::byte*> operands_;
  std::vector<size_t> first_call_;
  std::vector<size_t> first_operand_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_COMPILED_WORKSPACE_H_
