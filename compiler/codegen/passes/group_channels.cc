#include "compiler/codegen/passes/group_channels.h"

#include <algorithm>

#include "compiler/codegen/graph/slicing.h"

namespace weir::codegen {
namespace {

// A task that spills a little into L3 still beats passing the whole tensor through it.
constexpr int64_t kLargestTaskInL2s = 4;

// The kernel's axis along the channels of a channels-last buffer, if each of its
// accesses there keeps to the channel that this axis chooses.
std::optional<int> ChannelAxis(const Kernel& kernel, BufferId buffer, int64_t channels) {
  std::optional<int> found;
  bool keeps = true;
  ForEachAccess(kernel, [&](const Statement& statement) {
    if (statement.access.buffer != buffer) return;
    const Extents& strides = statement.access.strides;
    const auto axis = static_cast<int>(std::ranges::find(strides, Extent(1)) - strides.begin());
    const auto whole_pixels = std::ranges::count_if(
        strides, [&](const Extent& x) { return ExactDiv(x, channels).has_value(); });
    keeps = keeps && statement.is_direct() && axis < kernel.rank() &&
            found.value_or(axis) == axis && whole_pixels + 1 == kernel.rank() &&
            ExactDiv(statement.access.offset, channels) && kernel.axes[axis].size == channels &&
            kernel.axes[axis].role != Role::kReduce;
    found = axis;
  });
  return keeps ? found : std::nullopt;
}

// Makes the block of channels the last of the kernel's kGroup axes.
void CutChannels(Kernel& kernel, int axis, int64_t block) {
  const auto place = std::ssize(AxesWithRole(kernel, Role::kGroup));
  SplitAxis(kernel, axis, FloorDiv(kernel.axes[axis].size, block), block);
  kernel.axes[axis].role = Role::kGroup;
  if (kernel.panel_width > 0)
    kernel.rhs().strides[axis] = block / kernel.panel_width * kernel.panel_stride;
  Permutation order = IdentityPermutation(kernel.rank());
  std::rotate(order.begin() + place, order.begin() + axis, order.begin() + axis + 1);
  ReorderAxes(kernel, order);
}

// Points the kernel at a buffer that holds one task's block of channels.
void NarrowAccesses(Kernel& kernel, BufferId buffer, int64_t channels, int64_t block) {
  ForEachAccess(kernel, [&](Statement& statement) {
    Access& access = statement.access;
    if (access.buffer != buffer) return;
    access.offset = FloorDiv(access.offset, channels) * block;
    for (int axis = 0; axis < kernel.rank(); ++axis) {
      Extent& stride = access.strides[axis];
      if (kernel.axes[axis].role == Role::kGroup) {
        stride = 0;
      } else if (stride != 1) {
        stride = FloorDiv(stride, channels) * block;
      }
    }
  });
}

class ChannelGrouper {
 public:
  ChannelGrouper(Graph& graph, const Target& target, int threads)
      : graph_(graph), target_(target), threads_(threads), uses_(graph) {}

  void Run() {
    for (int position = 0; position < std::ssize(graph_.steps); ++position) {
      const Kernel* kernel = KernelAt(position, Kernel::Kind::kContract);
      if (kernel && kernel->panel_width > 0 && StoredBuffers(*kernel).size() == 1)
        TryGroup(position);
    }
    RemoveEmptySteps(graph_);
  }

 private:
  const Kernel* KernelAt(int position, Kernel::Kind kind) const {
    if (position >= std::ssize(graph_.steps)) return nullptr;
    const std::vector<Kernel>& kernels = graph_.steps[position].kernels;
    return kernels.size() == 1 && kernels[0].kind == kind ? kernels.data() : nullptr;
  }

  // The position of the window that alone reads `link`, if only its borders are filled in between.
  std::optional<int> WindowAfter(int first, BufferId link) const {
    const std::vector<int>& writers = uses_.writers[link];
    const int last = first + static_cast<int>(writers.size());
    auto fills_border = [&](int position) {
      const Step& step = graph_.steps[position];
      return position < last && step.kind == Step::Kind::kFill &&
             graph_.buffers[link].written_in_parts && step.bits == graph_.steps[first + 1].bits;
    };
    const bool found = graph_.buffers[link].space == Space::kArena && writers[0] == first &&
                       std::all_of(writers.begin() + 1, writers.end(), fills_border) &&
                       uses_.readers[link] == std::vector{last} &&
                       KernelAt(last, Kernel::Kind::kReduce);
    return found ? std::optional(last) : std::nullopt;
  }

  // How many images the window's input holds.
  Extent ImageCount(const Kernel& window, BufferId link) const {
    const Permutation outer =
        OuterAxes(window, AccessTo(window, link).value_or(Access{}), graph_.buffers[link].size);
    return outer.empty() || window.axes[outer[0]].size == graph_.buffers[link].size
               ? 1
               : window.axes[outer[0]].size;
  }

  bool CutImages(Kernel& kernel, BufferId link, const Extent& images) const {
    const Extent& size = graph_.buffers[link].size;
    return CutIntoSlices(kernel, AccessTo(kernel, link).value_or(Access{}), size, images) &&
           StaysInSlice(kernel, link, FloorDiv(size, images));
  }

  // The most channels whose block fits L1, or else the fewest that can be had; 0 if none will do.
  int64_t ChooseBlock(const Kernel& producer, BufferId link, int64_t channels, const Extent& images,
                      const Extent& pixels) const {
    const int64_t channel_bytes = graph_.Hint(pixels) * SizeOf(graph_.buffers[link].dtype);
    const int64_t input_bytes =
        graph_.Hint(pixels * PointCount(producer, AxesWithRole(producer, Role::kReduce))) *
        SizeOf(producer.lhs().dtype);
    int64_t chosen = 0;
    for (int64_t block = producer.panel_width; block < channels; block += producer.panel_width) {
      // Every block reads the producer's whole input again.
      if (channels % block != 0 || !IsBalanced(graph_.Hint(images) * channels / block, threads_) ||
          channel_bytes * block + input_bytes > kLargestTaskInL2s * target_.l2_bytes) {
        continue;
      }
      if (chosen == 0 || channel_bytes * block <= target_.l1_bytes) chosen = block;
    }
    return chosen;
  }

  void TryGroup(int first) {
    Kernel producer = graph_.steps[first].kernels[0];
    const BufferId link = StoredBuffers(producer)[0];
    const std::optional<int> last = WindowAfter(first, link);
    if (!last || !BatchAxes(producer).empty()) return;
    Kernel window = graph_.steps[*last].kernels[0];
    if (AxesWithRole(window, Role::kReduce).size() < 2) return;

    const int64_t channels = PointCount(producer, AxesWithRole(producer, Role::kColumn)).constant();
    const Extent images = ImageCount(window, link);
    const std::optional<Extent> pixels = ExactDiv(graph_.buffers[link].size, images * channels);
    if (!pixels || !CutImages(producer, link, images) || !CutImages(window, link, images)) return;
    const std::optional<int> column = ChannelAxis(producer, link, channels);
    const std::optional<int> channel = ChannelAxis(window, link, channels);
    const int64_t block = ChooseBlock(producer, link, channels, images, *pixels);
    if (!column || !channel || block == 0) return;

    CutChannels(producer, *column, block);
    CutChannels(window, *channel, block);
    NarrowAccesses(producer, link, channels, block);
    NarrowAccesses(window, link, channels, block);
    Buffer& buffer = graph_.buffers[link];
    buffer.space = Space::kThread;
    buffer.size = *pixels * block;
    if (*last > first + 1) buffer.preset = graph_.steps[first + 1].bits;

    for (int position = first + 1; position <= *last; ++position) graph_.steps[position] = {};
    graph_.steps[first].kernels = {std::move(producer), std::move(window)};
  }

  Graph& graph_;
  const Target& target_;
  int threads_;
  BufferUses uses_;
};

}  // namespace

void GroupChannels(Graph& graph, const Target& target, int threads) {
  ChannelGrouper(graph, target, threads).Run();
}

}  // namespace weir::codegen
