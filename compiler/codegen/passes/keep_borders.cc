#include "compiler/codegen/passes/keep_borders.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace weir::codegen {
namespace {

// Memory that is not reused falls out of the caches, so only so much is worth keeping.
constexpr int64_t kLargestBufferInL2s = 2;
constexpr int64_t kMostKeptInL2s = 16;

struct Borders {
  // The same for buffers that can stand in for each other.
  std::string layout;
  uint64_t bits = 0;
  std::vector<int> fills;
};

std::optional<Borders> BordersOf(const Graph& graph, BufferId id, const std::vector<int>& writers) {
  const Buffer& buffer = graph.buffers[id];
  Borders borders{StrCat(buffer.dtype, buffer.size)};
  for (int position : writers) {
    const Step& step = graph.steps[position];
    if (step.kind != Step::Kind::kFill) continue;
    if (!borders.fills.empty() && step.bits != borders.bits) return std::nullopt;
    borders.layout += StrCat(' ', step.bits, '@', step.region.access.offset, step.region.shape,
                             step.region.access.strides);
    borders.bits = step.bits;
    borders.fills.push_back(position);
  }
  return borders.fills.empty() ? std::nullopt : std::optional(borders);
}

}  // namespace

void KeepBorders(Graph& graph, const Target& target) {
  struct Kept {
    BufferId id;
    int last_use;
  };
  const BufferUses uses(graph);
  std::multimap<std::string, Kept> kept;
  std::vector<BufferId> replacements(graph.buffers.size());
  std::iota(replacements.begin(), replacements.end(), 0);
  int64_t budget = kMostKeptInL2s * target.l2_bytes;

  for (BufferId id = 0; id < std::ssize(graph.buffers); ++id) {
    Buffer& buffer = graph.buffers[id];
    const std::vector<int>& writers = uses.writers[id];
    // Presetting a buffer whose size varies would cost more than its borders do.
    if (buffer.space != Space::kArena || !buffer.written_in_parts || !buffer.size.is_constant() ||
        writers.empty() || uses.readers[id].empty()) {
      continue;
    }
    const int first = writers.front();
    const int last = std::max(writers.back(), uses.readers[id].back());
    const std::optional<Borders> borders = BordersOf(graph, id, writers);
    if (!borders || uses.stretches[first] != uses.stretches[last]) continue;

    auto [begin, end] = kept.equal_range(borders->layout);
    auto free =
        std::find_if(begin, end, [&](const auto& entry) { return entry.second.last_use < first; });
    if (free == end) {
      const int64_t bytes = buffer.size.constant() * SizeOf(buffer.dtype);
      if (bytes > std::min(budget, kLargestBufferInL2s * target.l2_bytes)) continue;
      budget -= bytes;
      buffer.preset = borders->bits;
      free = kept.emplace(borders->layout, Kept{id});
    }
    free->second.last_use = last;
    replacements[id] = free->second.id;
    for (int position : borders->fills) graph.steps[position] = {};
  }
  ReplaceBuffers(graph, [&](BufferId id) { return replacements[id]; });
  RemoveEmptySteps(graph);
}

}  // namespace weir::codegen
