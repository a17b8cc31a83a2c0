#include "compiler/codegen/passes/group_kernels.h"

#include <algorithm>
#include <set>

#include "compiler/codegen/graph/slicing.h"

namespace weir::codegen {
namespace {

constexpr size_t kMostKernels = 12;
// With fewer rows than this to a slice, a contraction waits for its weights.
constexpr int64_t kFewestRows = 24;
constexpr int64_t kFewestTiles = 12;
// Every slice reads all the weights again.
constexpr int64_t kMostWeightsInL2s = 2;
constexpr int64_t kMostTileWeightsInL2s = 5;

struct Group {
  Extent slices;
  std::vector<Kernel> kernels;
  // The buffers that pass between them.
  std::set<BufferId> links;
  int64_t largest_slice_bytes = 0;
};

class Grouper {
 public:
  Grouper(Graph& graph, const Target& target, int threads)
      : graph_(graph), target_(target), threads_(threads), uses_(graph) {}

  void Run() {
    for (int first = 0; first < std::ssize(graph_.steps); ++first) {
      Group best;
      for (const auto& [link, slices] : Candidates(first)) {
        Group group = Grow(first, link, slices);
        const bool finer = group.kernels.size() == best.kernels.size() && !FitsComfortably(best);
        if (group.kernels.size() > best.kernels.size() || finer) best = std::move(group);
      }
      if (best.kernels.size() < 2) continue;
      const int last = first + static_cast<int>(best.kernels.size()) - 1;
      Commit(std::move(best), first, last);
      first = last;
    }
    RemoveEmptySteps(graph_);
  }

 private:
  const Kernel* KernelAt(int position) const {
    if (position >= std::ssize(graph_.steps)) return nullptr;
    const Step& step = graph_.steps[position];
    return step.kind == Step::Kind::kRun && step.kernels.size() == 1 &&
                   step.kernels[0].message.empty()
               ? step.kernels.data()
               : nullptr;
  }

  int64_t BytesOf(BufferId id) const {
    return graph_.Hint(graph_.buffers[id].size) * SizeOf(graph_.buffers[id].dtype);
  }

  // The ways to slice what a kernel passes to the next, from coarse to fine.
  std::vector<std::pair<BufferId, Extent>> Candidates(int position) const {
    std::vector<std::pair<BufferId, Extent>> candidates;
    const Kernel* kernel = KernelAt(position);
    const Kernel* next = KernelAt(position + 1);
    if (!kernel || !next) return candidates;
    const std::vector<BufferId> stored = StoredBuffers(*kernel);
    auto link = std::ranges::find_first_of(stored, LoadedBuffers(*next));
    if (link == stored.end()) return candidates;

    constexpr int64_t kMostFactor = 1024;
    Extent outer = 1;
    for (int64_t axis : OuterAxes(*kernel, AccessTo(*kernel, *link).value_or(Access{}),
                                  graph_.buffers[*link].size)) {
      const Extent& size = kernel->axes[axis].size;
      for (int64_t factor = 2;
           size.is_constant() && factor < std::min(size.constant(), kMostFactor); ++factor) {
        if (size.constant() % factor == 0) candidates.emplace_back(*link, outer * factor);
      }
      outer *= size;
      candidates.emplace_back(*link, outer);
    }
    std::erase_if(candidates, [&](const auto& candidate) {
      return !IsBalanced(graph_.Hint(candidate.second), threads_);
    });
    return candidates;
  }

  // Whether slicing leaves the kernel efficient.
  bool SuitsKernel(const Kernel& kernel) const {
    if (kernel.kind != Kernel::Kind::kContract) return true;
    const bool shares_weights =
        std::ranges::any_of(AxesWithRole(kernel, Role::kGroup),
                            [&](int64_t axis) { return kernel.rhs().strides[axis] == 0; });
    // Winograd's tiles are several times the size of the image, so keeping them
    // in cache is worth fetching more weights more often.
    const bool multiplies_tiles = !BatchAxes(kernel).empty();
    const int64_t rows = graph_.Hint(PointCount(kernel, RowAxes(kernel)));
    return !shares_weights ||
           (rows >= (multiplies_tiles ? kFewestTiles : kFewestRows) &&
            BytesOf(kernel.rhs().buffer) <=
                (multiplies_tiles ? kMostTileWeightsInL2s : kMostWeightsInL2s) * target_.l2_bytes);
  }

  // Adds the kernel, sliced as `link` is, if it keeps to its slices of all that the group shares.
  bool Join(Group& group, Kernel kernel, BufferId link) const {
    if (!CutIntoSlices(kernel, AccessTo(kernel, link).value_or(Access{}), graph_.buffers[link].size,
                       group.slices) ||
        !SuitsKernel(kernel)) {
      return false;
    }
    std::set<BufferId> links = group.links;
    for (const Kernel& member : group.kernels) {
      for (BufferId id : StoredBuffers(member)) {
        if (AccessTo(kernel, id)) links.insert(id);
      }
      for (BufferId id : StoredBuffers(kernel)) {
        if (AccessTo(member, id)) links.insert(id);
      }
    }

    int64_t largest = 0;
    for (BufferId id : links) {
      const std::optional<Extent> slice = ExactDiv(graph_.buffers[id].size, group.slices);
      auto stays = [&](const Kernel& member) { return StaysInSlice(member, id, *slice); };
      if (!slice || !stays(kernel) || !std::ranges::all_of(group.kernels, stays)) return false;
      largest = std::max(largest, graph_.Hint(*slice) * SizeOf(graph_.buffers[id].dtype));
    }
    if (largest > target_.l2_bytes) return false;

    // What a reduction reads, the next kernel often reads again.
    if (kernel.kind == Kernel::Kind::kReduce) {
      largest =
          std::max(largest, graph_.Hint(PointCount(kernel, AxesWithRole(kernel, Role::kParallel)) *
                                        PointCount(kernel, AxesWithRole(kernel, Role::kReduce))) *
                                SizeOf(kernel.prologue.dtype(0)));
    }
    group.largest_slice_bytes = std::max(group.largest_slice_bytes, largest);
    group.links = std::move(links);
    group.kernels.push_back(std::move(kernel));
    return true;
  }

  Group Grow(int first, BufferId link, const Extent& slices) const {
    Group group{slices};
    if (!Join(group, *KernelAt(first), link)) return group;
    for (int position = first + 1; KernelAt(position) && group.kernels.size() < kMostKernels;
         ++position) {
      const Kernel& kernel = *KernelAt(position);
      auto joins_by = [&](BufferId id) {
        const std::vector<int>& writers = uses_.writers[id];
        return writers.size() == 1 && writers[0] >= first && writers[0] < position &&
               Join(group, kernel, id);
      };
      if (!std::ranges::any_of(LoadedBuffers(kernel), joins_by)) break;
    }
    return group;
  }

  bool FitsComfortably(const Group& group) const {
    const bool contracts =
        std::ranges::count(group.kernels, Kernel::Kind::kContract, &Kernel::kind) > 0;
    return group.largest_slice_bytes <= (contracts ? target_.l2_bytes / 4 : target_.l1_bytes / 2);
  }

  void Commit(Group group, int first, int last) {
    auto inside = [&](int position) { return position >= first && position <= last; };
    for (BufferId id : group.links) {
      Buffer& buffer = graph_.buffers[id];
      if (buffer.space != Space::kArena || !std::ranges::all_of(uses_.readers[id], inside) ||
          !std::ranges::all_of(uses_.writers[id], inside)) {
        continue;
      }
      buffer.space = Space::kThread;
      buffer.size = FloorDiv(buffer.size, group.slices);
      for (Kernel& kernel : group.kernels) {
        ForEachAccess(kernel, [&](Statement& statement) {
          if (statement.access.buffer != id) return;
          for (int64_t axis : AxesWithRole(kernel, Role::kGroup))
            statement.access.strides[axis] = 0;
        });
      }
    }
    for (int position = first + 1; position <= last; ++position) graph_.steps[position] = {};
    graph_.steps[first].kernels = std::move(group.kernels);
  }

  Graph& graph_;
  const Target& target_;
  int threads_;
  BufferUses uses_;
};

}  // namespace

void GroupKernels(Graph& graph, const Target& target, int threads) {
  Grouper(graph, target, threads).Run();
}

}  // namespace weir::codegen
