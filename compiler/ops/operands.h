// Reads the kinds of operand that several families of ops take.

#ifndef WEIR_COMPILER_OPS_OPERANDS_H_
#define WEIR_COMPILER_OPS_OPERANDS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ops/lowering.h"
#include "compiler/ops/tensor_facts.h"

namespace weir::ops {

// `axes` counted from the front, in ascending order. Throws Failure if one is out of range or
// comes twice.
Ints DistinctAxes(Ints axes, int64_t rank);

// The shape that a shape-like input spells. Throws Failure if a size is negative, or their
// product overflows.
Shape InputShape(const Lowering& op, int index);

// A shape-like input of shape [rank, 2]: how much to add or remove at both ends of each axis.
// Throws Failure if an amount is negative.
struct Margins {
  Shape before;
  Shape after;
};
Margins InputMargins(const Lowering& op, int index, int64_t rank);

// The elements of a small integer tensor that shape inference follows, with none known if its
// contents are not; or nothing if it is too large or of unknown size.
using Contents = std::vector<std::optional<int64_t>>;
std::optional<Contents> ContentsOf(const TensorFacts& facts);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_OPERANDS_H_
