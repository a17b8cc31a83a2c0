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

// Where a run of the last axis does not fill its last lane, the kernel steps back to read a
// whole one, and the inputs that it reads again get weights of zero.
std::vector<int64_t> SummedRows(const Kernel& kernel) {
  std::vector<int64_t> offsets = WeightOffsets(kernel, AxesWithRole(kernel, Role::kReduce));
  const int per_lane = ProductsPerLane(kernel.lhs().dtype);
  if (per_lane == 1) return offsets;

  const int64_t run = kernel.axes.back().size.constant();
  const int64_t rest = run % per_lane;
  std::vector<int64_t> rows;
  for (int64_t i = 0; i < std::ssize(offsets); ++i) {
    if (i % run == run - rest) rows.insert(rows.end(), per_lane - rest, Packing::kZeroRow);
    rows.push_back(offsets[i]);
  }
  return rows;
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
    const DType dtype = kernel.lhs().dtype == DType::kUInt8 ? DType::kInt8 : kernel.lhs().dtype;
    packer.Attach({.source = graph.buffers[weights.buffer].constant,
                   .dtype = dtype,
                   .offset = weights.offset.constant(),
                   .matrices = WeightOffsets(kernel, batch),
                   .rows = SummedRows(kernel),
                   .columns = columns,
                   .column_stride = weights.strides[column].constant(),
                   .panel_width = ChoosePanelWidth(columns, dtype, target),
                   .column_scales = kernel.column_scales},
                  batch, kernel);
    Normalize(kernel, graph.hints);
  });
}

}  // namespace weir::codegen
