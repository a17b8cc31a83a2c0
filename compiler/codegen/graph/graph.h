// A function as a list of steps over buffers: the form on which fusion is decided.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_GRAPH_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_GRAPH_H_

#include <functional>
#include <string>
#include <vector>

#include "compiler/codegen/graph/kernel.h"
#include "runtime/compiled/program.h"

namespace weir::codegen {

using Space = CompiledProgram::Space;

struct Buffer {
  Space space = Space::kArena;
  DType dtype;
  // In elements.
  Extent size;
  // Which argument or result.
  int index = 0;
  Tensor constant;
  // Whether its writers touch different elements, and so may run in any order.
  bool written_in_parts = false;
  // If set, the buffer has memory of its own, whose elements start with these
  // bits and keep them from run to run unless they are written.
  std::optional<uint64_t> preset;
};

struct Step {
  enum class Kind : uint8_t {
    // Was removed.
    kNothing,
    // Runs `kernels`; if there are several, task by task of their kGroup axes.
    kRun,
    // Copies all of `source` to `target`.
    kCopy,
    // Fills `region` with `bits`.
    kFill,
    // Writes to `region`, of [rows, length], the order that kernels[0] gives each row.
    kSort,
    // Control flow, on `labels`. kBranch chooses by the int32 in `source`.
    kLabel,
    kJump,
    kBranch,
  };

  bool is_control() const { return kind >= Kind::kLabel; }

  Kind kind = Kind::kNothing;
  std::vector<Kernel> kernels;
  BufferId source = kNoBuffer;
  BufferId target = kNoBuffer;
  View region;
  uint64_t bits = 0;
  std::vector<int> labels;
};

std::vector<BufferId> ReadBuffers(const Step& step);
std::vector<BufferId> WrittenBuffers(const Step& step);

struct Graph {
  BufferId AddBuffer(Buffer buffer);
  // A row-major view of a new buffer.
  View AddTemporary(DType dtype, const Extents& shape);
  View AddConstant(Tensor tensor);

  bool IsConstant(BufferId id) const {
    return id != kNoBuffer && buffers[id].space == Space::kConstant;
  }
  int64_t Hint(const Extent& extent) const { return extent.Evaluate(hints); }

  std::vector<int64_t> hints;
  std::vector<CompiledProgram::TensorType> arguments;
  std::vector<CompiledProgram::TensorType> results;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  int label_count = 0;
};

// Which steps read and write each buffer, in order.
struct BufferUses {
  explicit BufferUses(const Graph& graph);

  std::vector<std::vector<int>> readers;
  std::vector<std::vector<int>> writers;
  // For each step, the number of its stretch of code without control flow.
  std::vector<int> stretches;
};

// The positions of a loop's label and of its jump back; -1 outside any loop.
struct Loop {
  int start = -1;
  int end = -1;
};
// One for each step.
std::vector<Loop> InnermostLoops(const Graph& graph);

// Whether a view is of a constant, and reads the same elements whatever the symbols are.
bool IsStaticConstant(const Graph& graph, const View& view);
bool HasStaticWeights(const Graph& graph, const Kernel& contraction);

void RemoveEmptySteps(Graph& graph);
void ReplaceBuffers(Graph& graph, const std::function<BufferId(BufferId)>& replacement);
void ForEachKernel(Graph& graph, const std::function<void(Kernel&)>& visit);

std::string ToString(const Graph& graph);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_GRAPH_H_
