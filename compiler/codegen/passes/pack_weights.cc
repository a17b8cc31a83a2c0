#include "compiler/codegen/passes/pack_weights.h"

#include <algorithm>

#include "compiler/codegen/graph/constant_view.h"
#include "compiler/codegen/schedule/contraction_tiles.h"

namespace weir::codegen {
namespace {

std::vector<int64_t> WeightOffsets(const Kernel& kernel, std::span<const int64_t> axes) {
  Extents sizes;
  for (int64_t axis : axes) sizes.push_back(kernel.axes[axis].size);
  return ElementOffsets(sizes, Permute(kernel.rhs().strides, axes));
}

}  // namespace

void PackWeights(Graph& graph, const Target& target, WeightPacker& packer) {
  ForEachKernel(graph, [&](Kernel& kernel) {
    if (kernel.kind != Kernel::Kind::kContract || kernel.panel_width > 0 ||
        !HasStaticWeights(graph, kernel)) {
      return;
    }
    const Access weights = kernel.rhs();
    const int64_t column = AxesWithRole(kernel, Role::kColumn)[0];
    const int64_t columns = kernel.axes[column].size.constant();
    const Permutation batch = BatchAxes(kernel);
    packer.Attach({.source = graph.buffers[weights.buffer].constant,
                   .offset = weights.offset.constant(),
                   .matrices = WeightOffsets(kernel, batch),
                   .rows = WeightOffsets(kernel, AxesWithRole(kernel, Role::kReduce)),
                   .columns = columns,
                   .column_stride = weights.strides[column].constant(),
                   .panel_width = ChoosePanelWidth(columns, weights.dtype, target),
                   .column_scales = kernel.column_scales},
                  batch, kernel);
    Normalize(kernel, graph.hints);
  });
}

}  // namespace weir::codegen
