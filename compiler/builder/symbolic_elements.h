// Follows dimensions through the integer arithmetic that graphs do on their shapes.

#ifndef WEIR_COMPILER_BUILDER_SYMBOLIC_ELEMENTS_H_
#define WEIR_COMPILER_BUILDER_SYMBOLIC_ELEMENTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/builder/emitter.h"

namespace weir::hlo {

// The elements of a small array in row-major order, each if it is known. A bool is 0 or 1.
using Elements = std::vector<std::optional<Dim>>;

// Whether a comparison that cannot be proved may be answered by recording a guard.
enum class Guards : uint8_t { kForbidden, kAllowed };

// Whether the array is small enough, and of a dtype wide enough, to hold dimensions.
bool HoldsElements(const ArrayRecord& array);

// What has been found so far of the elements of an array that HoldsElements.
Elements ElementsOf(const ArrayRecord& array);

// The elements of an op's result, from what has been found of its operands. Empty if there is no
// rule for the op.
Elements ComputeElements(const ArrayRecord& result, Guards guards);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_SYMBOLIC_ELEMENTS_H_
