#include "runtime/executor/executor.h"

#include <algorithm>
#include <chrono>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/quantized_storage.h"
#include "runtime/core/status.h"
#include "runtime/core/thread_pool.h"

namespace weir::executor {
namespace {

[[noreturn]] void ThrowAt(const Node& node, const Status& status) {
  Throw(status.WithContext(StrCat("node '", node.name, "' (", node.op, ")")));
}

Kernel MakeKernel(const Node& node, const KernelFinder& find_kernel) {
  Result<Kernel> kernel = Capture([&] {
    const KernelFactory factory = find_kernel(node.op);
    if (factory == nullptr) Unsupported("this op has no host kernel");
    return factory({.name = node.name, .op = node.op, .attributes = node.attributes});
  });
  if (kernel.ok()) return std::move(kernel).value();
  return [status = kernel.status()](KernelContext&) { Throw(status); };
}

// TensorFlow's rule for the predicate of If and While.
bool IsTrue(const Tensor& predicate) {
  if (predicate.rank() != 0) return predicate.size() != 0;

  const DType dtype = predicate.dtype();
  if (dtype == DType::kBool) return predicate.scalar<bool>();
  if (dtype == DType::kString) return !predicate.scalar<std::string>().empty();
  if (!IsComplex(dtype)) return predicate.ToDoubles()[0] != 0;
  const std::vector<double> parts = predicate.Reinterpreted(ComponentType(dtype), {2}).ToDoubles();
  return parts[0] != 0 || parts[1] != 0;
}

size_t ChooseBranch(const Instruction& instruction, const Tensor& selector) {
  if (instruction.opcode == Opcode::kIf) return IsTrue(selector) ? 0 : 1;

  Require(selector.rank() == 0, "branch_index must be a scalar, not ", selector);
  const auto index = static_cast<size_t>(selector.scalar<int32_t>());
  return std::min(index, instruction.callees.size() - 1);
}

// Unlike a move, these two keep the memory of both shapes for the next run.
void Release(std::span<Tensor> tensors) {
  const Tensor none;
  std::ranges::fill(tensors, none);
}

void Transfer(Tensor& from, Tensor& to) {
  std::swap(from, to);
  Release({&from, 1});
}

// Host kernels allocate their results, and glibc returns large blocks to the system, to fault
// them in again on the next run. Freeing a larger block raises its threshold for that.
void KeepFreedBlocks() {
  constexpr size_t kLargestKeptBlock = size_t{16} << 20;
  void* volatile block = std::malloc(kLargestKeptBlock);
  std::free(block);
}

}  // namespace

// The registers of one call. It can be used for call after call, as a loop does.
class Executor::Frame {
 public:
  Frame(const Executor& executor, int function, int depth, const RunContext& context)
      : executor_(executor),
        program_(executor.program_),
        function_(program_.functions[function]),
        plan_(executor.plans_[function]),
        depth_(depth),
        context_(context),
        idle_slots_(executor.idle_slots_[function]),
        storage_(idle_slots_.Borrow(function_.register_count + plan_.max_operands)),
        slots_(*storage_) {
    if (depth > kMaxCallDepth) {
      FailWith(StatusCode::kResourceExhausted, "function '", function_.name,
               "' is called more than ", kMaxCallDepth, " calls deep");
    }
  }

  ~Frame() {
    Release(slots_);
    idle_slots_.Return(std::move(storage_));
  }

  // Gives the clusters that compute `results` their old values, which they may overwrite.
  void Recycle(std::span<Tensor> results) {
    for (const auto& [result, slot] : plan_.cluster_results)
      Transfer(results[result], slots_[slot]);
  }

  void CopyArguments(std::span<const Tensor> arguments) {
    for (const int32_t index : plan_.used_arguments) slots_[index] = arguments[index];
  }

  void MoveArguments(std::span<Tensor> arguments) {
    for (const int32_t index : plan_.used_arguments) Transfer(arguments[index], slots_[index]);
    Release(arguments);
  }

  // Leaves every register empty.
  void Run(std::span<Tensor> results) {
    context_.ThrowIfStopped();
    std::span<const Instruction> rest = function_.instructions;
    while (!rest.empty()) {
      size_t count = 1;
      while (count < rest.size() && rest[count].joins_wave) ++count;
      RunWave(rest.first(count));
      rest = rest.subspan(count);
      if (!rest.empty()) context_.ThrowIfStopped();
    }
    Gather(function_.results, results);
  }

 private:
  void Gather(std::span<const Operand> operands, std::span<Tensor> tensors) {
    for (size_t position = 0; position < operands.size(); ++position) {
      const auto [source, index] = operands[position];
      if (source == Operand::Source::kLastUse) {
        Transfer(slots_[index], tensors[position]);
      } else {
        const bool is_constant = source == Operand::Source::kConstant;
        tensors[position] = is_constant ? program_.constants[index] : slots_[index];
      }
    }
  }

  void RunWave(std::span<const Instruction> wave) {
    if (wave.size() > 1 && context_.pool != nullptr && context_.pool->size() > 1) {
      WaveTimer& timer = executor_.timers_[wave.front().target];
      const bool measure = timer.ShouldMeasure();
      if (measure || timer.pays()) {
        const std::vector<std::chrono::nanoseconds> times = RunKernels(wave, timer.pays());
        if (measure) timer.Record(times);
        return;
      }
    }
    for (const Instruction& instruction : wave) {
      const std::span<Tensor> operands =
          slots_.subspan(function_.register_count, instruction.operands.size());
      Gather(instruction.operands, operands);
      Execute(instruction, operands);
    }
  }

  // Returns the time that each took. Of several errors, the first in the wave is thrown.
  std::vector<std::chrono::nanoseconds> RunKernels(std::span<const Instruction> wave,
                                                   bool side_by_side) {
    std::vector<std::vector<Tensor>> operands;
    for (const Instruction& instruction : wave) {
      Gather(instruction.operands, operands.emplace_back(instruction.operands.size()));
    }

    std::vector<std::chrono::nanoseconds> times(wave.size());
    std::vector<Status> outcomes(wave.size());
    const auto run_range = [&](int64_t begin, int64_t end, int /*worker*/) {
      for (int64_t index = begin; index < end; ++index) {
        const Clock::time_point start = Clock::now();
        outcomes[index] = Capture([&] { Execute(wave[index], operands[index]); });
        times[index] = Clock::now() - start;
      }
    };
    if (side_by_side) {
      context_.pool->ParallelFor(std::ssize(wave), run_range);
    } else {
      run_range(0, std::ssize(wave), 0);
    }
    for (const Status& outcome : outcomes) ThrowIfError(outcome);
    return times;
  }

  // Consumes `operands`.
  void Execute(const Instruction& instruction, std::span<Tensor> operands) {
    const std::span<Tensor> results =
        slots_.subspan(instruction.first_result, instruction.result_count);
    switch (instruction.opcode) {
      case Opcode::kKernel:
        RunKernel(instruction.target, operands, results);
        break;
      case Opcode::kCluster:
        if (!executor_.clusters_.Run(instruction.target, operands, results,
                                     !instruction.callees.empty(), context_)) {
          Call(instruction.callees[0], operands, results);
        }
        RestoreQuantized(results, instruction.result_dtypes);
        break;
      case Opcode::kCall:
        Call(instruction.callees[0], operands, results);
        break;
      case Opcode::kIf:
      case Opcode::kCase:
        RunBranch(instruction, operands, results);
        break;
      case Opcode::kWhile:
        RunLoop(instruction, operands, results);
        break;
    }
    Release(operands);
    for (const int32_t unused : instruction.unused_results) Release(slots_.subspan(unused, 1));
  }

  // Runs `body`, and blames `node` for any error.
  template <typename Body>
  auto AtNode(int node, const Body& body) const {
    try {
      return body();
    } catch (...) {
      ThrowAt(program_.nodes[node], CurrentExceptionStatus());
    }
  }

  void RunKernel(int node, std::span<Tensor> operands, std::span<Tensor> results) const {
    KernelContext call(operands, results, executor_.environment_, context_);
    const Clock::time_point start = context_.profiler ? Clock::now() : Clock::time_point();
    AtNode(node, [&] { executor_.kernels_[node](call); });
    if (context_.profiler == nullptr) return;

    context_.profiler->Record({.kernel = program_.nodes[node].op,
                               .nodes = program_.nodes[node].name,
                               .start = start,
                               .end = Clock::now()});
  }

  void Call(int function, std::span<Tensor> arguments, std::span<Tensor> results) const {
    Frame callee(executor_, function, depth_ + 1, context_);
    callee.MoveArguments(arguments);
    callee.Run(results);
  }

  void RunBranch(const Instruction& instruction, std::span<Tensor> operands,
                 std::span<Tensor> results) const {
    const size_t branch =
        AtNode(instruction.target, [&] { return ChooseBranch(instruction, operands[0]); });
    Call(instruction.callees[branch], operands.subspan(1), results);
  }

  void RunLoop(const Instruction& instruction, std::span<Tensor> operands,
               std::span<Tensor> state) const {
    Frame condition(executor_, instruction.callees[0], depth_ + 1, context_);
    Frame body(executor_, instruction.callees[1], depth_ + 1, context_);
    std::move(operands.begin(), operands.end(), state.begin());
    Tensor predicate;
    while (true) {
      condition.CopyArguments(state);
      condition.Run({&predicate, 1});
      if (!AtNode(instruction.target, [&] { return IsTrue(predicate); })) return;

      body.MoveArguments(state);
      body.Run(state);
    }
  }

  const Executor& executor_;
  const Program& program_;
  const Function& function_;
  const FunctionPlan& plan_;
  int depth_;
  const RunContext& context_;
  IdlePool<std::vector<Tensor>>& idle_slots_;
  std::unique_ptr<std::vector<Tensor>> storage_;
  // The registers, then room for one instruction's operands.
  std::span<Tensor> slots_;
};

Executor::Executor(const Program& program, const KernelFinder& find_kernel,
                   KernelEnvironment environment, ClusterRunner& clusters)
    : program_(program),
      environment_(std::move(environment)),
      clusters_(clusters),
      kernels_(program.nodes.size()),
      timers_(program.nodes.size()),
      idle_slots_(program.functions.size()) {
  if (!program.nodes.empty()) KeepFreedBlocks();
  for (const Function& function : program.functions) {
    FunctionPlan& plan = plans_.emplace_back();
    const auto note_arguments = [&](const std::vector<Operand>& operands) {
      for (const auto [source, index] : operands) {
        if (source == Operand::Source::kLastUse && index < function.argument_count) {
          plan.used_arguments.push_back(index);
        }
      }
    };
    std::vector<bool> from_cluster(function.register_count);
    for (const Instruction& instruction : function.instructions) {
      std::fill_n(from_cluster.begin() + instruction.first_result, instruction.result_count,
                  instruction.opcode == Opcode::kCluster);
      plan.max_operands = std::max(plan.max_operands, instruction.operands.size());
      note_arguments(instruction.operands);
      if (instruction.opcode == Opcode::kKernel) {
        kernels_[instruction.target] = MakeKernel(program.nodes[instruction.target], find_kernel);
      }
    }
    note_arguments(function.results);
    for (size_t result = 0; result < function.results.size(); ++result) {
      const auto [source, index] = function.results[result];
      if (source == Operand::Source::kLastUse && from_cluster[index])
        plan.cluster_results.emplace_back(result, index);
    }
  }
}

void Executor::Run(int function, std::span<const Tensor> arguments, std::span<Tensor> results,
                   const RunContext& context) const {
  const Function& entry = program_.functions[function];
  Require(std::ssize(arguments) == entry.argument_count && results.size() == entry.results.size(),
          "function '", entry.name, "' has ", entry.argument_count, " arguments and ",
          entry.results.size(), " results");

  Frame frame(*this, function, 0, context);
  frame.CopyArguments(arguments);
  frame.Recycle(results);
  frame.Run(results);
}

}  // namespace weir::executor
