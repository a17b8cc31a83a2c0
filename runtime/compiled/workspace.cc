#include "runtime/compiled/workspace.h"

#include <algorithm>
#include <cstring>

#include "runtime/compiled/arena_plan.h"
#include "runtime/core/memory.h"

namespace weir {
namespace {

using Space = CompiledProgram::Space;

bool IsCallers(const CompiledProgram::Buffer& buffer) {
  return buffer.space == Space::kArgument || buffer.space == Space::kResult;
}

bool HasType(const Tensor& tensor, const CompiledProgram::TensorType& type,
             std::span<const int64_t> symbols) {
  auto evaluate = [&](const Extent& extent) { return extent.Evaluate(symbols); };
  return tensor.dtype() == type.dtype &&
         std::ranges::equal(tensor.shape(), type.shape, {}, {}, evaluate);
}

}  // namespace

void Repeat(std::string_view element, std::byte* start, int64_t bytes) {
  if (bytes == 0 || element.find_first_not_of(element[0]) == std::string_view::npos) {
    std::memset(start, element[0], bytes);
    return;
  }
  std::memcpy(start, element.data(), element.size());
  for (int64_t done = std::ssize(element); done < bytes; done *= 2) {
    std::memcpy(start + done, start, std::min(done, bytes - done));
  }
}

Workspace::Workspace(const CompiledProgram& program)
    : program_(program), addresses_(program.buffers.size()) {
  for (int buffer = 0; buffer < std::ssize(program.buffers); ++buffer) {
    if (IsCallers(program.buffers[buffer])) callers_buffers_.push_back(buffer);
  }
  for (const CompiledProgram::Instruction& instruction : program.instructions) {
    first_call_.push_back(first_operand_.size());
    for (const CompiledProgram::Call& call : instruction.calls) {
      first_operand_.push_back(operand_buffers_.size());
      for (int buffer : call.buffers) {
        if (IsCallers(program.buffers[buffer]))
          callers_operands_.push_back(operand_buffers_.size());
        operand_buffers_.push_back(buffer);
      }
    }
  }
}

void Workspace::Bind(std::span<const Tensor> arguments, std::vector<Tensor>& results, int threads) {
  if (BindSymbols(arguments) || threads != threads_) PlaceBuffers(threads);

  results.resize(program_.results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    const CompiledProgram::TensorType& type = program_.results[i];
    if (results[i].exclusive() && HasType(results[i], type, symbols_)) continue;
    results[i] = Tensor::Uninitialized(type.dtype, Evaluate(type.shape, symbols_));
  }

  for (int id : callers_buffers_) {
    const CompiledProgram::Buffer& buffer = program_.buffers[id];
    const Tensor& tensor =
        buffer.space == Space::kArgument ? arguments[buffer.index] : results[buffer.index];
    addresses_[id] = const_cast<std::byte*>(tensor.data());
  }
  for (int thread = 0; thread < threads; ++thread) {
    for (size_t operand : callers_operands_) {
      operands_[thread * operand_buffers_.size() + operand] =
          addresses_[operand_buffers_[operand]] + operand_offsets_[operand];
    }
  }
}

bool Workspace::BindSymbols(std::span<const Tensor> arguments) {
  Require(arguments.size() == program_.arguments.size(), "expected ", program_.arguments.size(),
          " arguments, not ", arguments.size());
  bool changed = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Extents& shape = program_.arguments[i].shape;
    for (size_t axis = 0; axis < std::min(shape.size(), arguments[i].shape().size()); ++axis) {
      const std::optional<int> symbol = shape[axis].AsSymbol();
      if (!symbol) continue;
      if (*symbol >= std::ssize(symbols_)) symbols_.resize(*symbol + 1, -1);
      changed |= symbols_[*symbol] != arguments[i].shape()[axis];
      symbols_[*symbol] = arguments[i].shape()[axis];
    }
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const CompiledProgram::TensorType& type = program_.arguments[i];
    Require(HasType(arguments[i], type, symbols_), "argument ", i, " should be ", type.dtype,
            type.shape, ", not ", arguments[i]);
  }
  return changed;
}

void Workspace::PlaceBuffers(int threads) {
  std::vector<LiveRange> ranges;
  std::vector<int64_t> thread_strides;
  for (const CompiledProgram::Buffer& buffer : program_.buffers) {
    const int64_t bytes = std::max<int64_t>(0, buffer.bytes.Evaluate(symbols_));
    const int copies = buffer.space == Space::kThread ? threads : buffer.space == Space::kArena;
    if (copies > 0) RequireAllocatable(bytes);
    const int64_t lines =
        copies > 0 ? (bytes + kCacheLineBytes - 1) / kCacheLineBytes * kCacheLineBytes : 0;
    ranges.push_back({lines * copies, buffer.first_use, buffer.last_use});
    thread_strides.push_back(buffer.space == Space::kThread ? lines : 0);
  }

  const ArenaPlan plan = PlanArena(ranges);
  if (plan.bytes > arena_bytes_) {
    arena_.reset();
    arena_ = AllocatePages(plan.bytes);
    arena_bytes_ = plan.bytes;
  }
  for (size_t id = 0; id < addresses_.size(); ++id) {
    const CompiledProgram::Buffer& buffer = program_.buffers[id];
    addresses_[id] = buffer.space == Space::kConstant
                         ? const_cast<std::byte*>(program_.constants[buffer.index].data())
                         : arena_.get() + plan.offsets[id];
    if (!buffer.preset.empty()) Repeat(buffer.preset, addresses_[id], ranges[id].bytes);
  }

  operand_offsets_.clear();
  for (const CompiledProgram::Instruction& instruction : program_.instructions) {
    for (const CompiledProgram::Call& call : instruction.calls) {
      for (const Extent& offset : call.offsets)
        operand_offsets_.push_back(offset.Evaluate(symbols_));
    }
  }
  operands_.clear();
  for (int thread = 0; thread < threads; ++thread) {
    for (size_t operand = 0; operand < operand_buffers_.size(); ++operand) {
      const int id = operand_buffers_[operand];
      operands_.push_back(addresses_[id] + thread * thread_strides[id] + operand_offsets_[operand]);
    }
  }
  threads_ = threads;
}

}  // namespace weir
