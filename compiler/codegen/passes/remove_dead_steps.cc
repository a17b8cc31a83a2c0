#include "compiler/codegen/passes/remove_dead_steps.h"

#include <algorithm>

namespace weir::codegen {

void RemoveDeadSteps(Graph& graph) {
  std::vector<int> readers(graph.buffers.size());
  for (const Step& step : graph.steps) {
    for (BufferId id : ReadBuffers(step)) ++readers[id];
  }
  auto is_dead = [&](BufferId id) {
    return readers[id] == 0 && graph.buffers[id].space == Space::kArena;
  };
  auto is_dead_store = [&](const Statement& statement) {
    return statement.kind == Statement::Kind::kStore && is_dead(statement.access.buffer);
  };

  for (size_t position = graph.steps.size(); position-- > 0;) {
    Step& step = graph.steps[position];
    if (step.is_control()) continue;
    const std::vector<BufferId> read = ReadBuffers(step);
    const bool checks = !step.kernels.empty() && !step.kernels[0].message.empty();
    if (!checks && std::ranges::all_of(WrittenBuffers(step), is_dead)) {
      step = {};
    } else {
      for (Kernel& kernel : step.kernels) kernel.epilogue.RemoveStores(is_dead_store);
    }
    for (BufferId id : read) --readers[id];
    for (BufferId id : ReadBuffers(step)) ++readers[id];
  }
  RemoveEmptySteps(graph);
}

}  // namespace weir::codegen
