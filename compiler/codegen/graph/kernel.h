// A loop nest, described by its axes and by what it does at each point.
//
// Every kind of kernel addresses memory through strides over its axes, so
// splitting, merging and reordering axes, and fusing kernels, work on all alike.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_KERNEL_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_KERNEL_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "compiler/codegen/graph/body.h"
#include "runtime/core/tensor.h"

namespace weir::codegen {

// The symbols' values in the example call. They steer choices, never meaning.
using Hints = std::span<const int64_t>;

enum class Role : uint8_t {
  // Shared with the other kernels of a group, and outermost.
  kGroup,
  kParallel,
  // Parallel, and the one that a contraction or a tile transform vectorises.
  kColumn,
  // The two axes within a transformed tile.
  kTile,
  // Its points must run in order.
  kSerial,
  // Its points are combined into one.
  kReduce,
};

struct Axis {
  Extent size;
  Role role = Role::kParallel;

  // The schedule: how many points a task takes (0 for all), and how many points
  // or vectors one iteration does.
  int64_t block = 0;
  int unroll = 1;
};

// A small matrix, by rows.
using Matrix = std::vector<std::vector<double>>;

// How a contraction is cut up. A tile of sums stays in registers throughout.
struct ContractionTiles {
  int rows = 0;
  int vectors = 0;
  // The first `tall_count` of `count` tiles have `rows` rows, and the rest one
  // fewer. If they cover too many rows, the last tile repeats some.
  Extent count;
  Extent tall_count;
  int64_t tiles_per_task = 1;
  int64_t strips_per_task = 1;
  // Cache lines of upcoming weights to fetch in each unrolled iteration.
  int prefetches = 0;
};

struct Kernel {
  enum class Kind : uint8_t {
    // Runs `epilogue` at every point.
    kMap,
    // Folds the results of `prologue` over the reduced axes with `combiner`,
    // starting from those of `initial`. They become the epilogue's parameters.
    kReduce,
    // A kReduce that sums lhs() * rhs(), where lhs() is the same for every column. If
    // lhs() is narrower than the sum, rhs() is packed and the last axis walks lhs() in order.
    kContract,
    // A kContract over (batch, y, x, column, tap y, tap x, channel), which is to
    // be expanded into Winograd's algorithm for output tiles of `winograd_tile`.
    kWinograd,
    // Computes transforms[0] * X * transpose(transforms[1]) for the matrix X that
    // lhs() reads over the two reduced axes, and runs the epilogue on each
    // element. The prologue's second and third results count the rows and the
    // columns that are wanted.
    kTileTransform,
    // Gives the epilogue's result for the two positions that are its parameters.
    kCompare,
  };

  const Access& lhs() const { return prologue.statements[0].access; }
  const Access& rhs() const { return prologue.statements[1].access; }
  Access& lhs() { return prologue.statements[0].access; }
  Access& rhs() { return prologue.statements[1].access; }
  int rank() const { return static_cast<int>(axes.size()); }

  Kind kind = Kind::kMap;
  std::vector<Axis> axes;
  Body initial;
  Body prologue;
  Body combiner;
  Body epilogue;

  std::array<int, 2> winograd_tile = {};
  std::array<Matrix, 2> transforms;
  // Float32 factors, one per column, by which rhs() is yet to be multiplied.
  Tensor column_scales;
  // If rhs() is packed: it holds panels of this many columns, `panel_stride` apart.
  int panel_width = 0;
  int64_t panel_stride = 0;

  // The schedule, beside that of the axes.
  int vector_axis = -1;
  int lanes = 1;
  ContractionTiles tiles;

  // What a failed check says.
  std::string message;
  // The nodes of the user's graph that it computes.
  std::vector<std::string> nodes;
};

std::vector<Axis> ParallelAxes(const Extents& shape);
Permutation AxesWithRole(const Kernel& kernel, Role role);
Extent PointCount(const Kernel& kernel, std::span<const int64_t> axes);

// The parallel axes of a contraction along which rhs() stays the same, and the others.
Permutation RowAxes(const Kernel& kernel);
Permutation BatchAxes(const Kernel& kernel);

// How many elements of a contraction's operands fill one lane of its sums.
int ProductsPerLane(DType operand_type);

// Gives rhs() the strides of [batch][panel][summed axes][column of the panel], and
// returns that layout's size. The columns and the summed axes must be static.
// The last axis is rounded up to whole lanes.
Extent LayOutPanels(Kernel& kernel, std::span<const int64_t> batch_axes, int panel_width);

// Visit the statements that have an access, in every body.
void ForEachAccess(Kernel& kernel, const std::function<void(Statement&)>& visit);
void ForEachAccess(const Kernel& kernel, const std::function<void(const Statement&)>& visit);

// Each buffer once.
std::vector<BufferId> LoadedBuffers(const Kernel& kernel);
std::vector<BufferId> StoredBuffers(const Kernel& kernel);

// Makes each access count from the kernel's first access to its buffer, and name the buffer by the
// order of those. Returns those first accesses as they were.
std::vector<Access> NumberOperands(Kernel& kernel);

// The access of the epilogue's last store or, if it has none, of its first load.
Access LeadingAccess(const Kernel& kernel);

// Axis i becomes the old axis order[i], or where that is -1 a new one of size 1.
// Axes that `order` leaves out are fixed at 0.
void ReorderAxes(Kernel& kernel, std::span<const int64_t> order);

// Leaves `outer` points to `axis`, and puts an axis of `inner` points after it.
void SplitAxis(Kernel& kernel, int64_t axis, const Extent& outer, const Extent& inner);

// Drops axes of size 1, merges those that every access walks as one, and sorts
// them by role and then by how they lie in memory, outermost first.
void Normalize(Kernel& kernel, Hints hints);

std::string_view ToString(Kernel::Kind kind);

// Everything that decides the kernel's code, as text.
std::string ToString(const Kernel& kernel);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_KERNEL_H_
