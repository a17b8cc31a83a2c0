// Rewrites weights in the order in which a contraction reads them. A session does so while it
// compiles, and a library when it is loaded.

#ifndef WEIR_RUNTIME_COMPILED_PACKING_H_
#define WEIR_RUNTIME_COMPILED_PACKING_H_

#include <array>
#include <string>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir {

// Describes a batch of matrices within `source`. Packed, they are laid out as
// [matrix][panel][row][column of the panel], with zeros to fill the last panel.
// Elements narrower than a lane lie beside those of the next rows that share it.
struct Packing {
  // Stands in `rows` for a row of zeros.
  static constexpr int64_t kZeroRow = INT64_MIN;
  int64_t panel_size() const { return std::ssize(rows) * panel_width; }
  int64_t matrix_size() const { return (columns + panel_width - 1) / panel_width * panel_size(); }
  // Elements in all.
  int64_t size() const;

  Tensor source;
  // Of the packed elements.
  DType dtype = DType::kFloat32;
  // An element is at offset + matrices[m] + rows[r] + c * column_stride.
  int64_t offset = 0;
  std::vector<int64_t> matrices;
  std::vector<int64_t> rows;
  int64_t columns = 0;
  int64_t column_stride = 1;
  int panel_width = 0;

  // Optional float32 factors.
  Tensor column_scales;
  // If set, the matrices are the taps of a window, and those packed are their
  // Winograd transform: transforms[0] * taps * transpose(transforms[1]).
  std::array<std::vector<std::vector<double>>, 2> transforms;
};

// Calls `visit` with all the fields of a Packing, const or not. A library stores them so.
template <typename MaybeConstPacking, typename Visit>
void VisitPackingFields(MaybeConstPacking& packing, Visit visit) {
  auto& [source, dtype, offset, matrices, rows, columns, stride, width, scales, transforms] =
      packing;
  visit(source, dtype, offset, matrices, rows, columns, stride, width, scales, transforms);
}

// Equal for packings that give the same bytes, for as long as their source lives.
std::string IdentityOf(const Packing& packing);

// Packs rows [begin, end) of every matrix into `packed`, which starts as zeros.
void PackRows(const Packing& packing, int64_t begin, int64_t end, std::byte* packed);

}  // namespace weir

#endif  // WEIR_RUNTIME_COMPILED_PACKING_H_
