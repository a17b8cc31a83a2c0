// Bounds on the values that the statements of a body can take.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_VALUE_RANGE_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_VALUE_RANGE_H_

#include <limits>
#include <span>

#include "compiler/codegen/graph/graph.h"

namespace weir::codegen {

// By default, any float.
struct ValueRange {
  bool IsWithin(const ValueRange& other) const { return low >= other.low && high <= other.high; }

  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  // Whether it is an integer, unless it is NaN.
  bool whole = false;
  bool may_be_nan = true;
};

// The whole numbers that float32 holds along with all smaller ones.
inline constexpr ValueRange kWholeFloats = {-kLargestWholeFloat, kLargestWholeFloat, true, false};

// Follows float32 and integers of up to 32 bits. Any other type may be anything.
ValueRange RangeOf(DType dtype);

// `earlier` has the range of each statement before it in its body.
ValueRange RangeOf(const Graph& graph, const Statement& statement,
                   std::span<const ValueRange> earlier);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_VALUE_RANGE_H_
