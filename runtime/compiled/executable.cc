#include "runtime/compiled/executable.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/compiled/workspace.h"
#include "runtime/core/float_mode.h"
#include "runtime/core/thread_pool.h"

namespace weir {
namespace {

using Instruction = CompiledProgram::Instruction;
using Opcode = CompiledProgram::Opcode;

// Handing out work costs about a microsecond, and moves data between caches.
// A core moves a byte in about the time of two floating-point operations.
constexpr int64_t kFlopsPerByte = 2;
constexpr int64_t kLeastParallelFlops = 400'000;

// One run of a program, on a workspace that is bound to its arguments.
class Execution {
 public:
  Execution(const CompiledProgram& program, std::span<const KernelFunction> kernels,
            const Workspace& workspace, const RunContext& context)
      : program_(program), kernels_(kernels), workspace_(workspace), context_(context) {}

  void Run() {
    for (size_t next = 0; next < program_.instructions.size();) {
      const Instruction& instruction = program_.instructions[next];
      if (instruction.opcode == Opcode::kJump) {
        context_.ThrowIfStopped();
        if (instruction.targets[0] < next) odd_iteration_ = !odd_iteration_;
        next = instruction.targets[0];
      } else if (instruction.opcode == Opcode::kBranch) {
        uint32_t choice = 0;
        std::memcpy(&choice, workspace_.address(instruction.buffers[0]), sizeof(choice));
        next = instruction.targets[std::min<size_t>(choice, instruction.targets.size() - 1)];
      } else {
        context_.profiler ? Profile(instruction, next) : Execute(instruction, next);
        ++next;
      }
    }
  }

 private:
  int64_t Value(const Extent& extent) const { return extent.Evaluate(workspace_.symbols()); }

  bool IsBackwards(const Instruction& instruction) const {
    return instruction.alternates && odd_iteration_;
  }

  void Profile(const Instruction& instruction, size_t position) {
    const Clock::time_point start = Clock::now();
    Execute(instruction, position);
    context_.profiler->Record({instruction.label, instruction.nodes, start, Clock::now(),
                               static_cast<double>(Value(instruction.flops)),
                               static_cast<double>(Value(instruction.bytes))});
  }

  void Execute(const Instruction& instruction, size_t position) {
    const int64_t count = Value(instruction.count);
    if (count <= 0) return;
    switch (instruction.opcode) {
      case Opcode::kRun:
        return RunTasks(instruction, position, count);
      case Opcode::kSort:
        return SortRows(instruction, position, count);
      case Opcode::kFill:
        return Fill(workspace_.address(instruction.buffers[0]) + Value(instruction.layout[0]),
                    std::span(instruction.layout).subspan(1), count, instruction.text);
      default:
        std::memmove(workspace_.address(instruction.buffers[1]),
                     workspace_.address(instruction.buffers[0]), count);
    }
  }

  template <typename Body>
  void ForEachRange(const Instruction& instruction, int64_t count, const Body& body) {
    const int64_t work = Value(instruction.flops) + kFlopsPerByte * Value(instruction.bytes);
    if (work < kLeastParallelFlops) return body(0, count, 0);
    context_.ThrowIfStopped();
    context_.pool ? context_.pool->ParallelFor(count, body, IsBackwards(instruction))
                  : body(0, count, 0);
  }

  int32_t Call(const Instruction& instruction, size_t position, size_t call, int worker,
               int64_t begin, int64_t end) const {
    return kernels_[instruction.calls[call].kernel](workspace_.operands(position, call, worker),
                                                    workspace_.symbols().data(), begin, end);
  }

  void RunTasks(const Instruction& instruction, size_t position, int64_t count) {
    std::atomic<bool> failed = false;
    ForEachRange(instruction, count, [&](int64_t begin, int64_t end, int worker) {
      // Several calls take turns task by task, passing values through the thread's buffers.
      const int64_t step =
          instruction.calls.size() == 1 && !IsBackwards(instruction) ? end - begin : 1;
      for (int64_t done = 0; done < end - begin; done += step) {
        const int64_t task = IsBackwards(instruction) ? end - 1 - done : begin + done;
        for (size_t call = 0; call < instruction.calls.size(); ++call) {
          const int64_t stride = Value(instruction.calls[call].stride);
          if (stride > 0 &&
              Call(instruction, position, call, worker, task * stride, (task + step) * stride)) {
            failed.store(true, std::memory_order_relaxed);
          }
        }
      }
    });
    Require(!failed, instruction.text);
  }

  void SortRows(const Instruction& instruction, size_t position, int64_t rows) {
    const int64_t length = Value(instruction.layout[0]);
    auto* order = reinterpret_cast<int64_t*>(workspace_.address(instruction.buffers[0]));
    ForEachRange(instruction, rows, [&](int64_t begin, int64_t end, int worker) {
      for (int64_t start = begin * length; start < end * length; start += length) {
        std::iota(order + start, order + start + length, start);
        std::stable_sort(order + start, order + start + length, [&](int64_t a, int64_t b) {
          return Call(instruction, position, 0, worker, a, b) != 0;
        });
      }
    });
  }

  void Fill(std::byte* start, std::span<const Extent> layout, int64_t bytes,
            std::string_view element) const {
    if (!layout.empty()) {
      const int64_t stride = Value(layout[1]);
      for (int64_t i = 0, count = Value(layout[0]); i < count; ++i) {
        Fill(start + i * stride, layout.subspan(2), bytes, element);
      }
    } else {
      Repeat(element, start, bytes);
    }
  }

  const CompiledProgram& program_;
  std::span<const KernelFunction> kernels_;
  const Workspace& workspace_;
  const RunContext& context_;
  bool odd_iteration_ = false;
};

}  // namespace

Executable::Executable(CompiledProgram program, std::vector<KernelFunction> kernels,
                       std::shared_ptr<void> code)
    : program_(std::move(program)), kernels_(std::move(kernels)), code_(std::move(code)) {}

Executable::~Executable() = default;

void Executable::ReleaseIdleWorkspace() const { idle_workspaces_.Borrow(program_).reset(); }

Status Executable::Run(std::span<const Tensor> arguments, std::vector<Tensor>& results,
                       const RunContext& context) const {
  return Capture([&] {
    std::unique_ptr<Workspace> workspace = idle_workspaces_.Borrow(program_);
    workspace->Bind(arguments, results, context.pool ? context.pool->size() : 1);
    const ScopedFlushDenormals mode(context.flush_denormals);
    Execution(program_, kernels_, *workspace, context).Run();
    idle_workspaces_.Return(std::move(workspace));
  });
}

}  // namespace weir
