#include "compiler/codegen/schedule/contraction_tiles.h"

#include <algorithm>
#include <limits>

#include "runtime/core/memory.h"

namespace weir::codegen {
namespace {

// Two FMA units with a latency of four cycles need eight sums in flight, and a few to spare.
constexpr double kFmaLatency = 4.4;
constexpr int kMostVectors = 8;
// Each row needs an address register, unless rows are a constant distance apart.
constexpr int kMostRows = 12;
constexpr int kMostScatteredRows = 8;
// Repeating up to this share of the rows costs less than a second kind of tile.
constexpr double kMostRepeatedRows = 0.012;
constexpr int64_t kLeastTaskFmas = 8192;

int64_t CeilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }

int LanesOf(DType operand_type, const Target& target) {
  return target.vector_bytes / SizeOf(operand_type) / ProductsPerLane(operand_type);
}

// Beside the sums, registers hold one step's weights and a broadcast input. A product of int16
// takes one more, as a second instruction adds it, and with SSE another for a copy of the input.
int MostRows(int vectors, DType operand_type, const Target& target) {
  const int for_products = target.vector_bytes == 16 ? 2 : 1;
  const int others = vectors + 1 + (operand_type == DType::kInt16 ? for_products : 0);
  return std::min(kMostRows, (target.vector_registers - others) / vectors);
}

double CyclesPerStep(int rows, int64_t vectors) {
  const auto fmas = static_cast<double>(rows * vectors);
  const auto loads = static_cast<double>(rows + vectors);
  // A wider tile pulls more weights through the caches.
  return std::max({fmas / 2, loads / 2, kFmaLatency}) + 0.05 * loads +
         0.06 * static_cast<double>(vectors);
}

void ChooseRowTiles(Kernel& kernel, int most_rows) {
  const Permutation axes = RowAxes(kernel);
  const Extent rows = PointCount(kernel, axes);
  if (axes.size() > 1 || !rows.is_constant()) most_rows = std::min(most_rows, kMostScatteredRows);

  ContractionTiles& tiles = kernel.tiles;
  tiles.count = tiles.tall_count = CeilDiv(rows, most_rows);
  tiles.rows = most_rows;
  if (!rows.is_constant()) return;

  // Tiles of nearly equal height leave none too short to hide the FMA's latency.
  const int64_t count = tiles.count.constant();
  tiles.rows = static_cast<int>(CeilDivide(rows.constant(), count));
  const int64_t excess = count * tiles.rows - rows.constant();
  if (static_cast<double>(excess) > kMostRepeatedRows * static_cast<double>(rows.constant())) {
    tiles.tall_count = count - excess;
  }
}

// The bytes of lhs() that one more row brings in. Neighbouring windows share most of theirs.
int64_t BytesPerRow(const Kernel& kernel, int64_t depth, Hints hints) {
  const Permutation rows = RowAxes(kernel);
  const Permutation summed = AxesWithRole(kernel, Role::kReduce);
  int64_t elements = depth;
  if (!rows.empty() && summed.size() > 1) {
    const int64_t stride = std::abs(kernel.lhs().strides[rows.back()].Evaluate(hints));
    elements = std::min(depth, 2 * stride);
  }
  return std::max<int64_t>(1, elements) * SizeOf(kernel.lhs().dtype);
}

void ChooseBlocks(Kernel& kernel, const Target& target, Hints hints) {
  ContractionTiles& tiles = kernel.tiles;
  const int64_t depth =
      std::max<int64_t>(1, PointCount(kernel, AxesWithRole(kernel, Role::kReduce)).Evaluate(hints));
  const int64_t strips = std::max<int64_t>(1, StripCount(kernel).Evaluate(hints));
  const int64_t steps = CeilDivide(depth, ProductsPerLane(kernel.lhs().dtype));
  const int64_t strip_bytes = steps * tiles.vectors * target.vector_bytes;
  const int64_t count = std::max<int64_t>(1, tiles.count.Evaluate(hints));

  // A block of rows stays in cache while the strips pass: in L1 if the weights
  // are at hand in L2, and otherwise in L2, so that they are fetched seldom.
  const bool weights_near = strips * strip_bytes <= target.l2_bytes / 4;
  const int64_t tile_bytes = tiles.rows * BytesPerRow(kernel, depth, hints);
  const int64_t output_bytes = tiles.rows * strips * tiles.vectors * target.vector_bytes;
  const int64_t most_tiles =
      weights_near ? std::max<int64_t>(4, target.l1_bytes / 2 / (tile_bytes + output_bytes))
                   : std::max<int64_t>(8, target.l2_bytes * 2 / 5 / tile_bytes);
  tiles.tiles_per_task =
      tiles.count.is_constant() ? CeilDivide(count, CeilDivide(count, most_tiles)) : most_tiles;

  const int64_t block_tiles = std::min(count, tiles.tiles_per_task);
  const int64_t strip_fmas = block_tiles * tiles.rows * tiles.vectors * steps;
  tiles.strips_per_task =
      CeilDivide(strips, CeilDivide(strips, CeilDivide(kLeastTaskFmas, strip_fmas)));

  // The tiles of a block share the fetching of the next strip.
  const bool one_panel = kernel.panel_width == tiles.vectors * kernel.lanes;
  const bool batched = !BatchAxes(kernel).empty() ||
                       std::ranges::any_of(AxesWithRole(kernel, Role::kGroup), [&](int64_t axis) {
                         return kernel.rhs().strides[axis] != 0;
                       });
  if (one_panel && (!weights_near || batched)) {
    const int64_t lines =
        CeilDivide(int64_t{kSumUnroll} * tiles.vectors * target.vector_bytes, kCacheLineBytes);
    tiles.prefetches = static_cast<int>(CeilDivide(lines, block_tiles));
  }
}

}  // namespace

int ChoosePanelWidth(int64_t columns, DType dtype, const Target& target) {
  const int lanes = LanesOf(dtype, target);
  const int64_t total = CeilDivide(columns, lanes);
  int best = 1;
  double least_cycles = std::numeric_limits<double>::max();
  for (int vectors = 1; vectors <= std::min<int64_t>(4, total); ++vectors) {
    const int rows = MostRows(vectors, dtype, target);
    const int64_t panels = total / vectors;
    const double cycles = static_cast<double>(panels) * CyclesPerStep(rows, vectors) +
                          (total % vectors == 0 ? 0 : CyclesPerStep(rows, total % vectors));
    // Fewer vectors win a near tie: their taller tiles reuse each weight more.
    if (cycles / rows < 0.98 * least_cycles) {
      least_cycles = cycles / rows;
      best = vectors;
    }
  }
  return best * lanes;
}

void ScheduleContraction(Kernel& kernel, const Target& target, Hints hints) {
  const DType dtype = kernel.rhs().dtype;
  kernel.vector_axis = static_cast<int>(AxesWithRole(kernel, Role::kColumn)[0]);
  kernel.lanes = LanesOf(dtype, target);
  const Extent& columns = kernel.axes[kernel.vector_axis].size;
  constexpr int64_t kManyColumns = 768;
  const int width =
      kernel.panel_width > 0
          ? kernel.panel_width
          : ChoosePanelWidth(columns.is_constant() ? columns.constant() : kManyColumns, dtype,
                             target);
  const int vectors = width / kernel.lanes;
  ChooseRowTiles(kernel, MostRows(vectors, dtype, target));

  // Very few rows take several panels at once, to have enough sums.
  const int sums = kernel.tiles.rows * vectors;
  const int64_t panels =
      kernel.tiles.count == 1 && columns.is_constant()
          ? std::min<int64_t>(kMostVectors / sums, CeilDivide(columns.constant(), width))
          : 1;
  kernel.tiles.vectors = vectors * static_cast<int>(std::max<int64_t>(1, panels));
  ChooseBlocks(kernel, target, hints);
}

Extent RowBlockCount(const Kernel& kernel) {
  return CeilDiv(kernel.tiles.count, kernel.tiles.tiles_per_task);
}

Extent StripCount(const Kernel& kernel) {
  return CeilDiv(kernel.axes[kernel.vector_axis].size,
                 int64_t{kernel.tiles.vectors} * kernel.lanes);
}

}  // namespace weir::codegen
