// Running reductions, such as cumulative sums.

#ifndef WEIR_COMPILER_ALGORITHMS_SCAN_H_
#define WEIR_COMPILER_ALGORITHMS_SCAN_H_

#include <cstdint>

#include "compiler/builder/array.h"
#include "compiler/builder/indexing.h"

namespace weir::hlo {

struct ScanOptions {
  bool exclusive = false;  // Leaves each element out of its own result.
  bool reverse = false;    // Runs from the end of the axis.
};

// Each element becomes the combination of those up to it along `axis`. `combine` is associative,
// works element by element on whole arrays, and has the scalar `identity`. Partial results are
// combined pairwise, in about log2(n) passes over the array.
Array Scan(Array x, int64_t axis, const Operand& identity, const Combiner& combine,
           ScanOptions options = {});

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_SCAN_H_
