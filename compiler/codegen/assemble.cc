#include "compiler/codegen/assemble.h"

#include <algorithm>
#include <map>

#include "compiler/codegen/schedule/schedule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

namespace weir::codegen {
namespace {

using Instruction = CompiledProgram::Instruction;
using Opcode = CompiledProgram::Opcode;

// "contract 196x1024x256".
std::string LabelOf(const Kernel& kernel) {
  Extents sizes;
  for (const Axis& axis : kernel.axes) sizes.push_back(axis.size);
  return StrCat(ToString(kernel.kind), ' ', StrJoin(sizes, "x"));
}

std::string ElementBytes(DType dtype, uint64_t bits) {
  return {reinterpret_cast<const char*>(&bits), static_cast<size_t>(SizeOf(dtype))};
}

class Assembler {
 public:
  Assembler(const Graph& graph, const Target& target)
      : graph_(graph),
        target_text_(StrCat(target.triple, target.cpu, target.features, target.vector_bytes)),
        numbers_(graph.buffers.size(), -1) {}

  Assembly Run() {
    program().arguments = graph_.arguments;
    program().results = graph_.results;
    const std::vector<Loop> loops = InnermostLoops(graph_);

    std::vector<int> label_positions(graph_.label_count);
    for (const Step& step : graph_.steps) {
      if (step.kind == Step::Kind::kLabel) {
        label_positions[step.labels[0]] = static_cast<int>(program().instructions.size());
      } else {
        program().instructions.push_back(InstructionFor(step));
        program().instructions.back().alternates =
            loops[position_].start >= 0 && StreamsWeights(step);
      }
      ExtendLiveRanges(step, loops);
      ++position_;
    }
    for (Instruction& instruction : program().instructions) {
      for (int& target : instruction.targets) target = label_positions[target];
    }
    return std::move(assembly_);
  }

 private:
  CompiledProgram& program() { return assembly_.program; }

  bool StreamsWeights(const Step& step) const {
    return step.kind == Step::Kind::kRun && step.kernels.size() == 1 &&
           step.kernels[0].panel_width > 0;
  }

  // The program lists only the buffers that it uses.
  int NumberOf(BufferId id) {
    if (numbers_[id] >= 0) return numbers_[id];
    const Buffer& buffer = graph_.buffers[id];
    int index = buffer.index;
    if (buffer.space == Space::kConstant) {
      index = static_cast<int>(program().constants.size());
      program().constants.push_back(buffer.constant);
    }
    program().buffers.push_back(
        {buffer.space, index, buffer.size * SizeOf(buffer.dtype), position_, position_});
    if (buffer.preset) {
      CompiledProgram::Buffer& kept = program().buffers.back();
      kept.first_use = 0;
      kept.last_use = static_cast<int>(graph_.steps.size());
      kept.preset = ElementBytes(buffer.dtype, *buffer.preset);
    }
    return numbers_[id] = static_cast<int>(program().buffers.size()) - 1;
  }

  // A buffer from before a loop must outlast every iteration that uses it.
  void ExtendLiveRanges(const Step& step, const std::vector<Loop>& loops) {
    for (const std::vector<BufferId>& ids : {ReadBuffers(step), WrittenBuffers(step)}) {
      for (BufferId id : ids) {
        CompiledProgram::Buffer& buffer = program().buffers[NumberOf(id)];
        buffer.last_use = std::max(buffer.last_use, position_);
        for (Loop loop = loops[position_]; loop.start > buffer.first_use;
             loop = loops[loop.start - 1]) {
          buffer.last_use = std::max(buffer.last_use, loop.end);
        }
      }
    }
  }

  CompiledProgram::Call CallOf(Kernel kernel) {
    CompiledProgram::Call call{.stride = TasksPerSlice(kernel)};
    for (const Access& operand : NumberOperands(kernel)) {
      call.buffers.push_back(NumberOf(operand.buffer));
      call.offsets.push_back(operand.offset * SizeOf(operand.dtype));
    }

    const auto hash =
        llvm::BLAKE3::hash<12>(llvm::arrayRefFromStringRef(target_text_ + ToString(kernel)));
    auto [entry, is_new] = kernel_numbers_.try_emplace(
        StrCat("weir_", ToString(kernel.kind), '_', llvm::toHex(hash, true)),
        assembly_.kernels.size());
    if (is_new) {
      program().kernels.push_back(entry->first);
      assembly_.kernels.push_back(std::move(kernel));
    }
    call.kernel = entry->second;
    return call;
  }

  Instruction RunInstruction(const Step& step) {
    Instruction run{Opcode::kRun};
    std::vector<std::string> labels;
    std::vector<std::string> nodes;
    for (const Kernel& kernel : step.kernels) {
      run.calls.push_back(CallOf(kernel));
      run.flops += Flops(kernel);
      run.bytes += Bytes(kernel, graph_.hints);
      run.text += kernel.message;
      labels.push_back(LabelOf(kernel));
      for (const std::string& node : kernel.nodes) {
        if (!std::ranges::count(nodes, node)) nodes.push_back(node);
      }
    }
    const Kernel& first = step.kernels[0];
    run.count = step.kernels.size() > 1 ? PointCount(first, AxesWithRole(first, Role::kGroup))
                                        : std::exchange(run.calls[0].stride, 1);
    run.label = StrJoin(labels, " + ");
    run.nodes = StrJoin(nodes, ",");
    return run;
  }

  Instruction FillInstruction(const Step& step) {
    const View& region = step.region;
    const int size = SizeOf(region.dtype());
    Instruction fill{.opcode = Opcode::kFill,
                     .count = size,
                     .buffers = {NumberOf(region.access.buffer)},
                     .layout = {region.access.offset * size},
                     .text = ElementBytes(region.dtype(), step.bits),
                     .bytes = Product(region.shape) * size,
                     .label = "fill"};
    int axis = region.rank() - 1;
    for (;
         axis >= 0 && (region.shape[axis] == 1 || region.access.strides[axis] * size == fill.count);
         --axis) {
      fill.count *= region.shape[axis];
    }
    for (int outer = 0; outer <= axis; ++outer) {
      fill.layout.insert(fill.layout.end(),
                         {region.shape[outer], region.access.strides[outer] * size});
    }
    return fill;
  }

  Instruction InstructionFor(const Step& step) {
    constexpr int64_t kSortFlopsPerElement = 200;
    switch (step.kind) {
      case Step::Kind::kRun:
        return RunInstruction(step);
      case Step::Kind::kFill:
        return FillInstruction(step);
      case Step::Kind::kCopy: {
        const Buffer& target = graph_.buffers[step.target];
        const Extent bytes = target.size * SizeOf(target.dtype);
        return {.opcode = Opcode::kCopy,
                .count = bytes,
                .buffers = {NumberOf(step.source), NumberOf(step.target)},
                .bytes = bytes * 2,
                .label = "copy"};
      }
      case Step::Kind::kSort:
        return {.opcode = Opcode::kSort,
                .count = step.region.shape[0],
                .calls = {CallOf(step.kernels[0])},
                .buffers = {NumberOf(step.region.access.buffer)},
                .layout = {step.region.shape[1]},
                .flops = Product(step.region.shape) * kSortFlopsPerElement,
                .label = "sort"};
      case Step::Kind::kBranch:
        return {
            .opcode = Opcode::kBranch, .buffers = {NumberOf(step.source)}, .targets = step.labels};
      default:
        return {.opcode = Opcode::kJump, .targets = step.labels};
    }
  }

  const Graph& graph_;
  std::string target_text_;
  Assembly assembly_;
  int position_ = 0;
  std::vector<int> numbers_;
  std::map<std::string, int> kernel_numbers_;
};

}  // namespace

Assembly Assemble(const Graph& graph, const Target& target) {
  return Assembler(graph, target).Run();
}

}  // namespace weir::codegen
