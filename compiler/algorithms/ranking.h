// Finds elements by their order. The arrays are of any real dtype.

#ifndef WEIR_COMPILER_ALGORITHMS_RANKING_H_
#define WEIR_COMPILER_ALGORITHMS_RANKING_H_

#include <cstdint>

#include "compiler/builder/array.h"
#include "compiler/builder/dim.h"
#include "runtime/core/dtype.h"

namespace weir::hlo {

// The index of the first greatest or least element along `axis`, which must not be empty. NaN
// loses to every finite number.
Array ArgMax(Array x, int64_t axis, DType index_dtype);
Array ArgMin(Array x, int64_t axis, DType index_dtype);

// The `k` greatest elements along the last axis in descending order, and their int32 indices.
// Equal elements keep their order, and NaN ranks above every number.
struct Ranking {
  Array values;
  Array indices;
};
Ranking TopK(Array x, const Dim& k);

// For each of `values`, the int32 position in the ascending last axis of `sorted` at which it
// would be inserted: before or after the elements that equal it. The other axes of `sorted` are
// the first axes of `values`.
enum class InsertionSide : uint8_t { kBefore, kAfter };
Array SearchSorted(Array sorted, Array values, InsertionSide side);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_RANKING_H_
