#include "compiler/codegen/passes/elide_copies.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace weir::codegen {
namespace {

class CopyElider {
 public:
  explicit CopyElider(Graph& graph)
      : graph_(graph),
        loops_(InnermostLoops(graph)),
        uses_(graph.buffers.size()),
        aliases_(graph.buffers.size()) {
    const BufferUses uses(graph);
    for (size_t id = 0; id < uses_.size(); ++id) {
      uses_[id].insert(uses.readers[id].begin(), uses.readers[id].end());
      uses_[id].insert(uses.writers[id].begin(), uses.writers[id].end());
    }
    std::iota(aliases_.begin(), aliases_.end(), 0);
  }

  void Run() {
    ForEachFreshCopy([&](int at, BufferId source, BufferId target) {
      // The source must not be needed by a later iteration either.
      return *uses_[source].rbegin() == at && *uses_[source].begin() > loops_[at].start;
    });
    ForEachFreshCopy([&](int at, BufferId source, BufferId target) {
      auto next = uses_[source].upper_bound(at);
      return next != uses_[source].end() && loops_[*next].start == loops_[at].start &&
             *uses_[target].rbegin() == *next && graph_.buffers[target].space == Space::kArena &&
             IsCopy(*next, target, source);
    });
    Rename();
  }

 private:
  BufferId Resolve(BufferId id) {
    while (id != kNoBuffer && aliases_[id] != id) id = aliases_[id] = aliases_[aliases_[id]];
    return id;
  }

  bool IsCopy(int at, BufferId source, BufferId target) {
    const Step& step = graph_.steps[at];
    return step.kind == Step::Kind::kCopy && Resolve(step.source) == source &&
           Resolve(step.target) == target;
  }

  // Merges the two buffers of each copy that starts its target's life, if `can_merge`.
  void ForEachFreshCopy(const std::function<bool(int, BufferId, BufferId)>& can_merge) {
    for (int at = 0; at < std::ssize(graph_.steps); ++at) {
      if (graph_.steps[at].kind != Step::Kind::kCopy) continue;
      const BufferId source = Resolve(graph_.steps[at].source);
      const BufferId target = Resolve(graph_.steps[at].target);
      const bool mergeable =
          source != target && *uses_[target].begin() == at &&
          (graph_.buffers[source].space == Space::kArena ||
           (graph_.buffers[source].space == Space::kResult && loops_[at].start >= 0));
      if (!mergeable || !can_merge(at, source, target)) continue;

      if (graph_.buffers[source].space == Space::kArena)
        graph_.buffers[source] = graph_.buffers[target];
      graph_.buffers[source].written_in_parts = false;
      aliases_[target] = source;
      uses_[source].merge(uses_[target]);
    }
  }

  void Rename() {
    ReplaceBuffers(graph_, [&](BufferId id) { return Resolve(id); });
    std::erase_if(graph_.steps, [](const Step& step) {
      return step.kind == Step::Kind::kCopy && step.source == step.target;
    });
  }

  Graph& graph_;
  std::vector<Loop> loops_;
  std::vector<std::set<int>> uses_;
  std::vector<BufferId> aliases_;
};

}  // namespace

void ElideCopies(Graph& graph) { CopyElider(graph).Run(); }

}  // namespace weir::codegen
